#include "core/io/container/hdf5_blosc.hpp"

#include <blosc.h>
#include <hdf5.h>

namespace glbeam::io::hdf5 {
namespace {

// Replaces a chunk by its contents, and gives their size; 0 is a failure. The fourth parameter is a chunk's
// size.
std::size_t filter_blosc(unsigned flags, std::size_t parameter_count, const unsigned* parameters,
                         std::size_t bytes, std::size_t* room, void** chunk) {
  if ((flags & H5Z_FLAG_REVERSE) == 0) return 0;
  const std::span stored(static_cast<const std::byte*>(*chunk), bytes);
  const std::size_t size = blosc_size(stored);
  // HDF5 would read a whole chunk from a shorter one.
  if (size == 0 || (parameter_count > 3 && size < parameters[3])) return 0;
  void* contents = H5allocate_memory(size, false);
  if (contents == nullptr || !expand_blosc(stored, {static_cast<std::byte*>(contents), size})) {
    H5free_memory(contents);
    return 0;
  }
  H5free_memory(*chunk);
  *chunk = contents;
  return *room = size;
}

}  // namespace

std::size_t blosc_size(std::span<const std::byte> chunk) {
  std::size_t size = 0;
  return blosc_cbuffer_validate(chunk.data(), chunk.size(), &size) == 0 ? size : 0;
}

bool expand_blosc(std::span<const std::byte> chunk, std::span<std::byte> contents, int threads) {
  return blosc_decompress_ctx(chunk.data(), contents.data(), contents.size(), threads) ==
         std::ssize(contents);
}

void register_blosc() {
  static const H5Z_class2_t filter{.version = H5Z_CLASS_T_VERS,
                                   .id = blosc_filter,
                                   .decoder_present = 1,
                                   .name = "blosc",
                                   .filter = filter_blosc};
  [[maybe_unused]] static const herr_t registered = H5Zregister(&filter);
}

}  // namespace glbeam::io::hdf5
