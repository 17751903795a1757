#pragma once

#include <cstddef>
#include <span>

namespace glbeam::io::hdf5 {

inline constexpr int blosc_filter = 32001;

/// Of a chunk's contents; 0 if it is damaged.
std::size_t blosc_size(std::span<const std::byte> chunk);
/// `contents` has that size.
bool expand_blosc(std::span<const std::byte> chunk, std::span<std::byte> contents, int threads = 1);

/// Lets HDF5 read what its blosc filter wrote, as zea's files are, without looking for a plugin.
void register_blosc();

}  // namespace glbeam::io::hdf5
