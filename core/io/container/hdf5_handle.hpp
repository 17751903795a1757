// Ownership of HDF5 identifiers, for readers and writers. Include it from .cpp files only.
#pragma once

#include <hdf5.h>

#include <string>
#include <utility>

namespace glbeam::io::hdf5 {

/// Stops HDF5 from printing its error stack. That setting is per thread: call this before each run of calls.
void silence();

/// The innermost cause of this thread's last failure, as one line.
std::string last_error();

/// Owns an identifier of any kind: file, group, dataset, attribute, space, type or property list.
class Handle {
 public:
  Handle() = default;
  /// Takes what an HDF5 call returned; after a failure the handle is false.
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0 && H5Iis_valid(id_) > 0) H5Idec_ref(id_);
  }

  explicit operator bool() const { return id_ >= 0; }
  [[nodiscard]] hid_t id() const { return id_; }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

}  // namespace glbeam::io::hdf5
