#include "app/ui/desktop.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <glm/common.hpp>
#include <thread>

#include "app/ui/fonts.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"
#include "app/ui/window.hpp"
#include "core/gl/error.hpp"
#include "core/gl/fence.hpp"

namespace glbeam::ui {
namespace {

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

GLFWwindow* create_hidden_window(glm::ivec2 size, const char* title, GLFWwindow* share) {
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "glbeam");
  for (const int minor : {6, 5}) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor);
    if (GLFWwindow* window = glfwCreateWindow(size.x, size.y, title, nullptr, share)) return window;
  }
  throw gl::Error("the display offers no OpenGL 4.5 or later: " + last_glfw_error());
}

void fit_on_screen(GLFWwindow* window) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return;
  glm::ivec2 corner;
  glm::ivec2 room;
  glm::ivec2 size;
  glm::ivec2 frame_before;
  glm::ivec2 frame_after;
  glfwGetMonitorWorkarea(monitor, &corner.x, &corner.y, &room.x, &room.y);
  glfwGetWindowFrameSize(window, &frame_before.x, &frame_before.y, &frame_after.x, &frame_after.y);
  glfwGetWindowSize(window, &size.x, &size.y);
  size = glm::min(size, room - frame_before - frame_after);
  glfwSetWindowSize(window, size.x, size.y);
  // Windows has chosen its place already, whatever its size.
  glm::ivec2 place;
  glfwGetWindowPos(window, &place.x, &place.y);
  const glm::ivec2 inside = glm::min(place, corner + room - frame_after - size);
  if (inside != place) glfwSetWindowPos(window, inside.x, inside.y);
}

}  // namespace

Desktop::Library::Library() {
  if (glfwInit() == GLFW_FALSE) throw NoDisplay("cannot open a window: " + last_glfw_error());
}

Desktop::Library::~Library() { glfwTerminate(); }

Desktop::Desktop(glm::ivec2 size)
    : window_(create_hidden_window(size, "glbeam", nullptr)),
      shared_{create_hidden_window({1, 1}, "", window_), create_hidden_window({1, 1}, "", window_)} {
  glfwSetWindowSizeLimits(window_, 720, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  fit_on_screen(window_);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigInputTextCursorBlink = false;
  ImGui_ImplGlfw_InitForOpenGL(window_, false);
  ImGui_ImplOpenGL3_Init("#version 450");
  input_.emplace(window_);
  glfwShowWindow(window_);
}

Desktop::~Desktop() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Desktop::with_shared_context(std::size_t index,
                                  const std::function<void(const gl::DeviceInfo&)>& work) const {
  glfwMakeContextCurrent(shared_.at(index));
  const std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> release(
      shared_.at(index), [](GLFWwindow*) { glfwMakeContextCurrent(nullptr); });
  work(gl::adopt_current_context(glfwGetProcAddress));
}

void Desktop::wake() { glfwPostEmptyEvent(); }

void Desktop::wait(std::chrono::duration<double> frame_interval) {
  if (!input_->pending()) std::this_thread::sleep_until(frame_start_ + frame_interval);
  if (input_->pending() || frames_to_settle_ > 0) {
    glfwPollEvents();
  } else if (tooltip_due_) {
    glfwWaitEventsTimeout(tooltip_delay);
    tooltip_due_ = false;
    frames_to_settle_ = 2;
  } else {
    glfwWaitEvents();
    frames_to_settle_ = 2;
  }
  frames_to_settle_ = std::max(0, frames_to_settle_ - 1);
  if (input_->pending()) {
    // Dear ImGui sizes popups and tables from the frame before.
    frames_to_settle_ = 2;
    tooltip_due_ = true;
  }
  frame_start_ = std::chrono::steady_clock::now();
}

UserInput Desktop::begin_frame(float zoom) {
  ImGui_ImplOpenGL3_NewFrame();
  if (const float scale = zoom * desktop_scale(); find_wanted_glyphs() || scale != scale_) {
    scale_ = scale;
    apply_theme(scale, pixel_ratio());
  }
  ImGui_ImplGlfw_NewFrame();
  UserInput input = input_->deliver();
  ImGui::NewFrame();
  return input;
}

void Desktop::end_frame() {
  ImGui::Render();
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  const gl::Fence drawn = gl::Fence::insert();
  glfwSwapBuffers(window_);
  drawn.wait();
  gl::check("drawing the window");
}

bool Desktop::closing() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }

glm::ivec2 Desktop::size() const {
  glm::ivec2 size;
  glfwGetWindowSize(window_, &size.x, &size.y);
  return glm::vec2(size) / desktop_scale();
}

void Desktop::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Desktop::hide() { glfwHideWindow(window_); }

float Desktop::pixel_ratio() const {
  int width = 0;
  int pixels = 0;
  // The window may be resized between the two questions.
  for (int before = -1; before != width;) {
    glfwGetWindowSize(window_, &before, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    glfwGetWindowSize(window_, &width, nullptr);
  }
  return width > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(width) : 1;
}

float Desktop::desktop_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return scale / pixel_ratio();
}

}  // namespace glbeam::ui
