#pragma once

#include <functional>
#include <string_view>

#include "core/io/write/pending_file.hpp"

namespace glbeam::io {

/// An .mp4 or .gif file, which ffmpeg encodes. Until then its pictures wait in a hidden file beside it.
class MovieWriter {
 public:
  /// Throws an InputError if ffmpeg is missing, or the format cannot show `rate` pictures a second.
  MovieWriter(PendingFile& file, double rate);

  /// All of one size.
  void add(std::string_view png) { pictures_.append(png); }
  /// False if `goes_on` said no.
  bool finish(const std::function<bool()>& goes_on);

 private:
  PendingFile& file_;
  double rate_;
  PendingFile pictures_;  ///< Never committed.
};

}  // namespace glbeam::io
