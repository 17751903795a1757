// What the readers refuse before they allocate. docs/formats.md lists these for users.
#pragma once

#include <cstddef>

#include "generated/model.hpp"

namespace glbeam::io::limits {

/// One frame, after decompression and conversion; also one compressed chunk of an HDF5 file.
inline constexpr std::size_t frame_bytes = max_frame_bytes;
/// Frames that a container stores intermixed are read together, up to this size.
inline constexpr std::size_t batch_bytes = std::size_t{256} << 20;
/// The compressed files of a series that are unpacked side by side.
inline constexpr std::size_t unpacked_bytes = std::size_t{1} << 30;
/// An array of parameters, such as delays, which is read whole.
inline constexpr std::size_t parameter_values = std::size_t{1} << 24;
/// The members of one group, cell or struct array.
inline constexpr std::size_t children = std::size_t{1} << 20;
inline constexpr std::size_t rank = 32;
inline constexpr std::size_t description_bytes = std::size_t{16} << 20;

}  // namespace glbeam::io::limits
