#include "core/io/container/hdf5_handle.hpp"

#include "core/io/container/reading_file.hpp"

namespace glbeam::io::hdf5 {

void silence() {
  ReadingFile::note_hdf5_call();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

std::string last_error() {
  std::string cause = "unknown HDF5 error";
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  std::erase(cause, '\n');
  return cause;
}

}  // namespace glbeam::io::hdf5
