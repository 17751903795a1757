#include "core/io/container/hdf5_file.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "core/io/container/bytes.hpp"
#include "core/io/container/hdf5_blosc.hpp"
#include "core/model/error.hpp"

namespace glbeam::io::hdf5 {
namespace {

// Whether the file has changed since this was last asked of it.
bool changed_since_opened(const std::filesystem::path& path) {
  static std::mutex mutex;
  static std::map<std::filesystem::path, FileStamp> stamps;
  std::error_code ignored;
  const FileStamp stamp = file_stamp(path);
  const std::scoped_lock lock(mutex);
  const auto entry = stamps.try_emplace(std::filesystem::canonical(path, ignored), stamp).first;
  return std::exchange(entry->second, stamp) != stamp;
}

void close_all_objects(const Handle& file) {
  constexpr unsigned kinds = H5F_OBJ_GROUP | H5F_OBJ_DATASET;
  std::vector<hid_t> objects(std::max<ssize_t>(H5Fget_obj_count(file.id(), kinds), 0), H5I_INVALID_HID);
  if (!objects.empty()) H5Fget_obj_ids(file.id(), kinds, objects.size(), objects.data());
  for (const hid_t object : objects) H5Idec_ref(object);
}

}  // namespace

InputError unreadable(const std::string& path, const std::string& cause) {
  const std::string what = path.empty() ? "the HDF5 file" : path;
  // No release has had a new kind of object header since 1.8, so an unknown one is damage.
  if (cause.find("version") == std::string::npos || cause.find("object header") != std::string::npos)
    return InputError("{} cannot be read: {}", what, cause);
  return InputError(
      "{0} needs a newer HDF5 than glbeam's {1}.{2}, unless it is damaged ({3}); save it again in an older "
      "format, in h5py with libver=(\"earliest\", \"v110\") and NumPy's own number types",
      what, H5_VERS_MAJOR, H5_VERS_MINOR, cause);
}

Handle checked(hid_t id, const std::string& path) {
  if (id < 0) throw unreadable(path, last_error());
  return Handle(id);
}

Handle open_file(const std::filesystem::path& path) {
  silence();
  register_blosc();
  // A lock would keep the user's programs from saving the file again, and network drives often refuse one.
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access.id(), false, true);
  const auto open = [&] { return checked(H5Fopen(path.string().c_str(), H5F_ACC_RDONLY, access.id()), ""); };
  // While anything in a file is open, HDF5 answers for it from its cache, even if it has been saved again.
  // Whoever still holds such objects has lost them anyway, and finds that out from the file's stamp.
  if (changed_since_opened(path)) close_all_objects(open());
  return open();
}

}  // namespace glbeam::io::hdf5
