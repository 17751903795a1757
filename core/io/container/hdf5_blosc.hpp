#pragma once

namespace glbeam::io::hdf5 {

/// Lets HDF5 read what its blosc filter wrote, as zea's files are, without looking for a plugin.
void register_blosc();

}  // namespace glbeam::io::hdf5
