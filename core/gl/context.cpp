#include "core/gl/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "core/gl/error.hpp"
#include "core/os/driver_cache.hpp"
#include "core/os/gl_context.hpp"

namespace glbeam::gl {
namespace {

thread_local const HeadlessContext* current_context = nullptr;

struct UsableDevice {
  void* display = nullptr;
  DeviceInfo info;
};

// Current on success.
void* create_context(void* display, bool debug, void* shared = nullptr) {
  for (const int minor : {6, 5}) {
    // Without notification a GPU reset would pass as a black image.
    for (const bool reports_resets : {true, false}) {
      if (void* context = os::create_gl_context(display, {minor, debug, reports_resets, shared}))
        return context;
    }
  }
  return nullptr;
}

std::vector<UsableDevice> probe_devices() {
  std::vector<UsableDevice> devices;
  for (void* display : os::open_gl_displays()) {
    void* context = create_context(display, false);
    if (context == nullptr) continue;
    devices.push_back({display, adopt_current_context(os::find_gl_function)});
    os::destroy_gl_context(display, context);
  }
  const auto rank = [](const UsableDevice& device) {
    const DeviceLimits& limits = device.info.limits;
    return std::tuple(!limits.software, limits.half_arithmetic, limits.memory_bytes);
  };
  std::stable_sort(devices.begin(), devices.end(),
                   [&](const auto& a, const auto& b) { return rank(a) > rank(b); });
  return devices;
}

// Displays are shared by the whole process, so they stay initialised.
const std::vector<UsableDevice>& usable_devices() {
  static const std::vector<UsableDevice> devices = [] {
    os::avoid_full_driver_cache();
    std::vector<UsableDevice> found;
    std::exception_ptr failure;
    // On a thread of its own, since probing would replace the caller's current context.
    std::thread([&] {
      try {
        found = probe_devices();
      } catch (...) {
        failure = std::current_exception();
      }
      os::release_gl_thread();
    }).join();
    if (failure) std::rethrow_exception(failure);
    return found;
  }();
  return devices;
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (const UsableDevice& device : usable_devices()) devices.push_back(device.info);
  return devices;
}

HeadlessContext::HeadlessContext(std::optional<int> device, bool debug, const HeadlessContext* shared) {
  const std::vector<UsableDevice>& devices = usable_devices();
  if (devices.empty())
    throw Error(
        fmt::format("no usable OpenGL: {} finds no device with version 4.5 or later", os::gl_interface()));
  const auto index = static_cast<std::size_t>(device.value_or(0));
  if (index >= devices.size()) {
    throw std::out_of_range(
        fmt::format("there is no device {}; they are numbered 0 to {}", *device, devices.size() - 1));
  }
  display_ = shared != nullptr ? shared->display_ : devices[index].display;
  device_ = shared != nullptr ? shared->device_ : devices[index].info;
  context_ = create_context(display_, debug, shared != nullptr ? shared->context_ : nullptr);
  if (context_ == nullptr) throw Error("no usable OpenGL: cannot make a context on " + device_.renderer);
  current_context = this;
}

HeadlessContext::~HeadlessContext() {
  if (current_context == this) current_context = nullptr;
  os::destroy_gl_context(display_, context_);
}

const HeadlessContext* HeadlessContext::current() { return current_context; }

}  // namespace glbeam::gl
