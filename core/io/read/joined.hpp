#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/model/source.hpp"

namespace glbeam::io {

/// The files of a series, or the captures of a .bp file.
struct Parts {
  std::vector<std::size_t> starts;  ///< The first frame of each, and then the count of all.
  std::unique_ptr<Source> first;
  std::function<std::unique_ptr<Source>(std::size_t index)> open;
};

/// Their frames, one part after another. Parts are opened as they are reached. While compressed streams are
/// read in order, the next are unpacked on the other cores.
std::unique_ptr<Source> joined(Acquisition acquisition, Parts parts);

}  // namespace glbeam::io
