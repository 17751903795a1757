// The keys of a description that a form asks for.
#pragma once

#include <string_view>
#include <vector>

namespace glbeam::io {

/// One in which a file may hold a value.
struct DraftUnit {
  std::string_view symbol;
  double scale = 1;  ///< To the key's own.
  double offset = 0;
};

struct DraftKey {
  enum class Kind { word, number, list, table };

  std::string_view table;
  std::string_view name;
  std::string_view label;
  std::string_view help;
  Kind kind = Kind::number;
  bool required = true;
  /// A usual value, with which a preview does until a required one is given.
  std::string_view stand_in;
  std::vector<DraftUnit> units;  ///< The key's own is the first. None if it can only be typed.
  std::vector<std::string_view> words;
};

/// What decides which keys apply.
struct DraftLayout {
  bool is_raw = false;
  bool is_complex = false;
  bool has_events = false;
  bool has_frames = false;
  std::string_view probe;
  std::string_view transmit;
};

std::vector<std::string_view> draft_probe_types();
std::vector<std::string_view> draft_transmit_types(std::string_view probe);

/// Table by table.
std::vector<DraftKey> draft_keys(const DraftLayout& layout);

}  // namespace glbeam::io
