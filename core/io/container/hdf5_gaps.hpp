// HDF5 reads a fill value, with no error, where a dataset's numbers are not in the file.
#pragma once

#include <functional>

#include "core/io/container/array.hpp"
#include "core/io/container/hdf5_handle.hpp"

namespace glbeam::io::hdf5 {

/// As `Array::gap`.
using GapFinder = std::function<std::string(const Box& box)>;

/// Empty if the dataset is complete. `depth` counts the virtual datasets that lead to this one.
GapFinder gap_finder(const std::shared_ptr<Handle>& dataset, const std::string& path, int depth = 0);

/// The same for a virtual dataset, whose parts are other datasets.
GapFinder virtual_gap_finder(const Handle& dataset, const std::string& path, int depth);

}  // namespace glbeam::io::hdf5
