#include "core/os/gl_context.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

namespace glbeam::os {

const char* gl_interface() { return "EGL"; }

std::vector<void*> open_gl_displays() {
  const auto query_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  if (query_devices != nullptr) query_devices(devices.size(), devices.data(), &count);
  std::vector<void*> displays;
  for (EGLint i = 0; i < count; ++i) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices.at(i), nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) displays.push_back(display);
  }
  return displays;
}

void* create_gl_context(void* display, const GlContextRequest& request) {
  eglBindAPI(EGL_OPENGL_API);
  const std::array<EGLint, 11> attributes{
      EGL_CONTEXT_MAJOR_VERSION,
      4,
      EGL_CONTEXT_MINOR_VERSION,
      request.minor,
      EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
      EGL_CONTEXT_OPENGL_DEBUG,
      request.debug ? EGL_TRUE : EGL_FALSE,
      request.reports_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE,
      EGL_LOSE_CONTEXT_ON_RESET,
      EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, request.shared, attributes.data());
  if (context == EGL_NO_CONTEXT) return nullptr;
  if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE) return context;
  eglDestroyContext(display, context);
  return nullptr;
}

void destroy_gl_context(void* display, void* context) {
  if (eglGetCurrentContext() == context)
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
}

GlFunction find_gl_function(const char* name) { return eglGetProcAddress(name); }

void release_gl_thread() { eglReleaseThread(); }

}  // namespace glbeam::os
