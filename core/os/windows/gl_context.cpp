#include "core/os/gl_context.hpp"

#include <windows.h>
// These need the one above.
#include <GL/gl.h>
#include <GL/wglext.h>

#include <array>
#include <future>
#include <thread>

namespace glbeam::os {

namespace {

PFNWGLCREATECONTEXTATTRIBSARBPROC create_with_attributes;

// WGL needs a window, which is never shown. Its thread answers messages, or programs that broadcast one would
// hang.
HDC hidden_surface() {
  std::promise<HDC> made;
  std::future<HDC> surface = made.get_future();
  std::thread([made = std::move(made)]() mutable {
    const WNDCLASSW kind{.style = CS_OWNDC,
                         .lpfnWndProc = DefWindowProcW,
                         .hInstance = GetModuleHandleW(nullptr),
                         .lpszClassName = L"glbeam hidden"};
    RegisterClassW(&kind);
    HWND window = CreateWindowExW(0, kind.lpszClassName, L"", WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS, 0,
                                  0, 1, 1, nullptr, nullptr, kind.hInstance, nullptr);
    made.set_value(window != nullptr ? GetDC(window) : nullptr);
    for (MSG message{}; GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
  }).detach();
  return surface.get();
}

}  // namespace

const char* gl_interface() { return "WGL"; }

std::vector<void*> open_gl_displays() {
  HDC surface = hidden_surface();
  const PIXELFORMATDESCRIPTOR format{.nSize = sizeof format,
                                     .nVersion = 1,
                                     .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                     .iPixelType = PFD_TYPE_RGBA,
                                     .cColorBits = 24};
  if (surface == nullptr || !SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format)) return {};
  // Only a context of the old kind can tell how to make one of the new.
  HGLRC first = wglCreateContext(surface);
  if (first == nullptr) return {};
  if (wglMakeCurrent(surface, first)) {
    create_with_attributes =
        reinterpret_cast<PFNWGLCREATECONTEXTATTRIBSARBPROC>(find_gl_function("wglCreateContextAttribsARB"));
  }
  destroy_gl_context(surface, first);
  if (create_with_attributes == nullptr) return {};
  return {surface};
}

void* create_gl_context(void* display, const GlContextRequest& request) {
  const std::array<int, 11> attributes{
      WGL_CONTEXT_MAJOR_VERSION_ARB,
      4,
      WGL_CONTEXT_MINOR_VERSION_ARB,
      request.minor,
      WGL_CONTEXT_PROFILE_MASK_ARB,
      WGL_CONTEXT_CORE_PROFILE_BIT_ARB,
      WGL_CONTEXT_FLAGS_ARB,
      request.debug ? WGL_CONTEXT_DEBUG_BIT_ARB : 0,
      request.reports_resets ? WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB : 0,
      WGL_LOSE_CONTEXT_ON_RESET_ARB,
      0};
  HDC surface = static_cast<HDC>(display);
  HGLRC context = create_with_attributes(surface, static_cast<HGLRC>(request.shared), attributes.data());
  if (context == nullptr || wglMakeCurrent(surface, context)) return context;
  wglDeleteContext(context);
  return nullptr;
}

void destroy_gl_context(void* /*display*/, void* context) {
  if (wglGetCurrentContext() == context) wglMakeCurrent(nullptr, nullptr);
  wglDeleteContext(static_cast<HGLRC>(context));
}

// The functions of OpenGL 1.1 are in the system's library, and only the later ones in the driver.
GlFunction find_gl_function(const char* name) {
  const FARPROC old = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
  return reinterpret_cast<GlFunction>(old != nullptr ? old : wglGetProcAddress(name));
}

void release_gl_thread() { wglMakeCurrent(nullptr, nullptr); }

}  // namespace glbeam::os
