#pragma once

#include <filesystem>
#include <string>

#include "core/io/container/hdf5_handle.hpp"

namespace glbeam::io::hdf5 {

/// Takes what an HDF5 call returned, or throws an InputError with `path` and HDF5's reason.
Handle checked(hid_t id, const std::string& path);

/// Opens a file for reading, as it is now.
Handle open_file(const std::filesystem::path& path);
/// False if it cannot be opened.
Handle try_open_file(const std::filesystem::path& path);

}  // namespace glbeam::io::hdf5
