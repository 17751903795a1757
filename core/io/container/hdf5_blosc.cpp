#include "core/io/container/hdf5_blosc.hpp"

#include <blosc.h>
#include <hdf5.h>

namespace glbeam::io::hdf5 {
namespace {

constexpr H5Z_filter_t blosc_filter = 32001;

// Replaces a chunk by its contents, and gives their size; 0 is a failure. The fourth parameter is a chunk's
// size.
std::size_t expand_blosc(unsigned flags, std::size_t parameter_count, const unsigned* parameters,
                         std::size_t bytes, std::size_t* room, void** chunk) {
  std::size_t size = 0;
  if ((flags & H5Z_FLAG_REVERSE) == 0 || blosc_cbuffer_validate(*chunk, bytes, &size) != 0) return 0;
  // HDF5 would read a whole chunk from a shorter one.
  if (size == 0 || (parameter_count > 3 && size < parameters[3])) return 0;
  void* contents = H5allocate_memory(size, false);
  if (contents == nullptr || blosc_decompress_ctx(*chunk, contents, size, 1) != static_cast<int>(size)) {
    H5free_memory(contents);
    return 0;
  }
  H5free_memory(*chunk);
  *chunk = contents;
  return *room = size;
}

}  // namespace

void register_blosc() {
  static const H5Z_class2_t filter{.version = H5Z_CLASS_T_VERS,
                                   .id = blosc_filter,
                                   .decoder_present = 1,
                                   .name = "blosc",
                                   .filter = expand_blosc};
  [[maybe_unused]] static const herr_t registered = H5Zregister(&filter);
}

}  // namespace glbeam::io::hdf5
