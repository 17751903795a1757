// HDF5 reads and decompresses on one thread, under one lock. For the usual ways of storing numbers, this only
// asks it where they are.
#pragma once

#include <functional>

#include "core/io/container/array.hpp"
#include "core/io/container/hdf5_handle.hpp"

namespace glbeam::io::hdf5 {

/// As `Array::read`, or false if it met anything unusual, which HDF5 must then read or refuse.
using DirectReader = std::function<bool(const Box& box, Number as, std::span<std::byte> out)>;

/// Empty unless the dataset is contiguous, or in chunks that are plain, shuffled, deflated or from blosc.
/// `members` are those of a complex number.
DirectReader direct_reader(const std::shared_ptr<Handle>& dataset, const ArrayFormat& format,
                           const std::vector<std::string>& members);

}  // namespace glbeam::io::hdf5
