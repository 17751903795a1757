#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generated/device.hpp"

namespace glbeam::gl {

struct DeviceInfo {
  std::string renderer;
  std::string version;
  DeviceLimits limits;
};

/// Loads the GL functions of the context that is current, checks its version and describes it.
/// For contexts made elsewhere, such as a window's.
using ProcAddress = void (*)();
DeviceInfo adopt_current_context(ProcAddress (*get_proc_address)(const char*));

/// The devices that give OpenGL 4.5 or later without a display, best first.
std::vector<DeviceInfo> list_devices();

/// A context that needs no window. It is current on the thread that made it until it is destroyed
/// there.
class HeadlessContext {
 public:
  /// `device` indexes `list_devices()`. Throws std::out_of_range if there is no such device, and gl::Error if
  /// none. With `shared` it is on that one's device, and shares its objects as a window's contexts do.
  explicit HeadlessContext(std::optional<int> device = std::nullopt, bool debug = false,
                           const HeadlessContext* shared = nullptr);
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  /// This thread's, or null.
  static const HeadlessContext* current();

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
  DeviceInfo device_;
};

}  // namespace glbeam::gl
