// What a file of no known format holds.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/container/array.hpp"

namespace glbeam::io {

struct ListedArray {
  std::string name;  ///< As a description gives it; empty if it is the file.
  ArrayFormat format;
  std::vector<double> numbers;  ///< As stored, if they are real and few enough to be parameters.
};

struct Survey {
  explicit Survey(const std::filesystem::path& surveyed);

  /// The place of the one with the most numbers. There must be one.
  [[nodiscard]] std::size_t largest() const;

  std::filesystem::path file;  ///< Absolute.
  bool is_raw = false;         ///< It is no MAT, HDF5 or NumPy file.
  std::vector<ListedArray> arrays;
  std::string listing;  ///< For people, as TOML comments.
};

/// What each axis may count, in the owner's order; "?" beyond five.
std::vector<std::string> guessed_axes(const ArrayFormat& format);

std::string toml_quoted(const std::string& text);

}  // namespace glbeam::io
