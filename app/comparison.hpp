#pragma once

#include <filesystem>
#include <limits>

#include "core/io/container/array.hpp"
#include "core/io/write/image_writer.hpp"
#include "core/model/image.hpp"

namespace glbeam::app {

/// Measures images against a .npy file that `capture` wrote, a frame at a time.
class Comparison {
 public:
  /// Throws an InputError if the file is no .npy array.
  explicit Comparison(const std::filesystem::path& reference);

  void add(std::size_t index, const io::ImageSeries& series, const Image& image);

  /// The worst frame's RMS difference, relative to the reference's RMS, is no more than `tolerance_db`.
  [[nodiscard]] bool within(double tolerance_db) const { return worst_db_ <= tolerance_db; }
  [[nodiscard]] std::string verdict(double tolerance_db) const;

 private:
  std::string name_;
  io::ArrayPtr reference_;
  std::string mismatch_;
  double worst_db_ = -std::numeric_limits<double>::infinity();
  std::size_t worst_frame_ = 0;
};

}  // namespace glbeam::app
