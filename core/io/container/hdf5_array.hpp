#pragma once

#include <array>

#include "core/io/container/array.hpp"
#include "core/io/container/hdf5_handle.hpp"

namespace glbeam::io::hdf5 {

using Extents = std::array<hsize_t, H5S_MAX_RANK>;
Extents extents_of(const Shape& shape);

Shape dataset_shape(const Handle& dataset, const std::string& path);
/// From a dataset's creation properties; empty unless it is stored in chunks.
Shape chunk_shape(const Handle& creation, std::size_t rank);

/// That type or, with the names of two members, a complex number of it.
Handle paired_type(hid_t number, const std::vector<std::string>& members);

/// Null unless the dataset holds numbers, or pairs of them as h5py and MATLAB store complex numbers.
ArrayPtr dataset_array(const std::shared_ptr<Handle>& dataset, const std::string& path, bool matlab);
/// The same for an attribute.
ArrayPtr attribute_array(const Handle& attribute, const std::string& path, bool matlab);

}  // namespace glbeam::io::hdf5
