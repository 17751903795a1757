#pragma once

#include "core/io/container/array.hpp"
#include "core/io/container/hdf5_handle.hpp"

namespace glbeam::io::hdf5 {

Shape dataset_shape(const Handle& dataset, const std::string& path);

/// Null unless the dataset holds numbers, or pairs of them as h5py and MATLAB store complex numbers.
ArrayPtr dataset_array(const std::shared_ptr<Handle>& dataset, const std::string& path, bool matlab);

}  // namespace glbeam::io::hdf5
