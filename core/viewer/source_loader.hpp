#pragma once

#include <memory>
#include <string>

#include "core/pipeline/source_spec.hpp"

namespace glbeam {

struct SourceRequest {
  SourceSpec spec;
  Settings settings;
  bool is_new = true;  ///< Otherwise the present source, for settings that it was not opened with.
};

struct LoadedSource {
  SourceRequest order;
  std::shared_ptr<Source> source;  ///< Null if it failed.
  std::string error;
  std::shared_ptr<const io::Survey> survey;  ///< If it failed for want of a description.
};

/// May be slow, and needs no GL. The source must give its first frame, and a new one must suit the settings.
LoadedSource load_source(const SourceRequest& order);

/// Whether it must be opened again to be what `open_source` would give for `settings`.
bool needs_reopening(const LoadedSource& loaded, const Settings& settings);

/// For people: the first file's name, or the demo's.
std::string source_name(const SourceSpec& spec);

}  // namespace glbeam
