#include "core/gl/context.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <thread>

#include "core/gl/error.hpp"
#include "core/os/driver_cache.hpp"

namespace glbeam::gl {
namespace {

struct EglDevice {
  EGLDisplay display = EGL_NO_DISPLAY;
  DeviceInfo info;
};

// Current on success.
EGLContext create_context(EGLDisplay display, bool debug, EGLContext shared = EGL_NO_CONTEXT) {
  eglBindAPI(EGL_OPENGL_API);
  for (const EGLint minor : {6, 5}) {
    // Without notification a GPU reset would pass as a black image.
    for (const EGLint on_reset : {EGL_LOSE_CONTEXT_ON_RESET, EGL_NO_RESET_NOTIFICATION}) {
      const std::array<EGLint, 11> attributes{
          EGL_CONTEXT_MAJOR_VERSION,
          4,
          EGL_CONTEXT_MINOR_VERSION,
          minor,
          EGL_CONTEXT_OPENGL_PROFILE_MASK,
          EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
          EGL_CONTEXT_OPENGL_DEBUG,
          debug ? EGL_TRUE : EGL_FALSE,
          on_reset == EGL_LOSE_CONTEXT_ON_RESET ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE,
          on_reset,
          EGL_NONE};
      EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, shared, attributes.data());
      if (context == EGL_NO_CONTEXT) continue;
      if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE) return context;
      eglDestroyContext(display, context);
    }
  }
  return EGL_NO_CONTEXT;
}

void destroy_context(EGLDisplay display, EGLContext context) {
  if (eglGetCurrentContext() == context)
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
}

std::vector<EglDevice> probe_devices() {
  const auto query_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 64> handles{};
  EGLint count = 0;
  if (query_devices != nullptr) query_devices(handles.size(), handles.data(), &count);

  std::vector<EglDevice> devices;
  for (EGLint i = 0; i < count; ++i) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, handles.at(i), nullptr);
    if (eglInitialize(display, nullptr, nullptr) != EGL_TRUE) continue;
    EGLContext context = create_context(display, false);
    if (context == EGL_NO_CONTEXT) continue;
    devices.push_back({display, adopt_current_context(eglGetProcAddress)});
    destroy_context(display, context);
  }
  const auto rank = [](const EglDevice& device) {
    const DeviceLimits& limits = device.info.limits;
    return std::tuple(!limits.software, limits.half_arithmetic, limits.memory_bytes);
  };
  std::stable_sort(devices.begin(), devices.end(),
                   [&](const auto& a, const auto& b) { return rank(a) > rank(b); });
  return devices;
}

// Displays are shared by the whole process, so they stay initialised.
const std::vector<EglDevice>& egl_devices() {
  static const std::vector<EglDevice> devices = [] {
    os::avoid_full_driver_cache();
    std::vector<EglDevice> found;
    std::exception_ptr failure;
    // On a thread of its own, since probing would replace the caller's current context.
    std::thread([&] {
      try {
        found = probe_devices();
      } catch (...) {
        failure = std::current_exception();
      }
      eglReleaseThread();
    }).join();
    if (failure) std::rethrow_exception(failure);
    return found;
  }();
  return devices;
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (const EglDevice& device : egl_devices()) devices.push_back(device.info);
  return devices;
}

HeadlessContext::HeadlessContext(std::optional<int> device, bool debug, const HeadlessContext* shared) {
  const std::vector<EglDevice>& devices = egl_devices();
  if (devices.empty()) throw Error("no usable OpenGL: EGL finds no device with version 4.5 or later");
  const auto index = static_cast<std::size_t>(device.value_or(0));
  if (index >= devices.size()) {
    throw std::out_of_range(
        fmt::format("there is no device {}; they are numbered 0 to {}", *device, devices.size() - 1));
  }
  display_ = devices[index].display;
  device_ = devices[index].info;
  context_ = create_context(display_, debug, shared != nullptr ? shared->context_ : EGL_NO_CONTEXT);
  if (context_ == EGL_NO_CONTEXT)
    throw Error("no usable OpenGL: cannot make a context on " + device_.renderer);
}

HeadlessContext::~HeadlessContext() { destroy_context(display_, context_); }

}  // namespace glbeam::gl
