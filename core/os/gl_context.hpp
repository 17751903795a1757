// OpenGL contexts that show nothing: EGL's on Linux, WGL's on Windows.
#pragma once

#include <vector>

namespace glbeam::os {

/// "EGL" or "WGL".
const char* gl_interface();

/// One for each device; WGL offers only that of the desktop. They last as long as the process.
std::vector<void*> open_gl_displays();

/// A core context of version 4.`minor`, current on this thread, or null.
struct GlContextRequest {
  int minor = 5;
  bool debug = false;
  bool reports_resets = false;
  void* shared = nullptr;
};
void* create_gl_context(void* display, const GlContextRequest& request);
void destroy_gl_context(void* display, void* context);

using GlFunction = void (*)();
GlFunction find_gl_function(const char* name);

/// For a thread that is about to end.
void release_gl_thread();

}  // namespace glbeam::os
