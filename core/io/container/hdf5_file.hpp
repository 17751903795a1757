#pragma once

#include <filesystem>
#include <string>

#include "core/io/container/hdf5_handle.hpp"
#include "core/model/error.hpp"

namespace glbeam::io::hdf5 {

/// `cause` is what `last_error` gave.
InputError unreadable(const std::string& path, const std::string& cause);

/// Takes what an HDF5 call returned, or throws an InputError with `path` and HDF5's reason.
Handle checked(hid_t id, const std::string& path);

/// Opens a file for reading, as it is now.
Handle open_file(const std::filesystem::path& path);

}  // namespace glbeam::io::hdf5
