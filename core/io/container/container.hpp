#pragma once

#include <filesystem>
#include <string_view>

#include "core/io/container/node.hpp"

namespace glbeam::io {

/// The root of a MAT, HDF5, .npy or .npz file, told apart by content; null for any other file.
NodePtr open_container(const std::filesystem::path& path);

/// The array at `path`. Each `*` in the path stands for a number, and adds an axis in front of the array's
/// own.
ArrayPtr find_array(const NodePtr& root, std::string_view path);

class NoNumbers : public InputError {
 public:
  using InputError::InputError;
};

// The containers themselves. Each returns null unless the file has its signature.

/// The root is the array. Throws NoNumbers if it is empty, or holds something else.
NodePtr open_npy(const BytesPtr& bytes);
NodePtr open_npz(const BytesPtr& bytes);
/// MAT versions 5 to 7.
NodePtr open_mat(const BytesPtr& bytes);
/// HDF5, and MAT version 7.3.
NodePtr open_hdf5(const std::filesystem::path& path);

}  // namespace glbeam::io
