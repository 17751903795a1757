#include "app/ui/input.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <cctype>
#include <map>

#include "app/ui/imgui_version.hpp"

namespace glbeam::ui {
namespace {

Input& input_of(GLFWwindow* window) { return *static_cast<Input*>(glfwGetWindowUserPointer(window)); }

std::string character_key_name(unsigned character) {
  if (character <= ' ' || character > '~') return {};
  return {static_cast<char>(std::toupper(static_cast<int>(character)))};
}

/// Empty for a key that types a character: what it types depends on the keyboard's layout.
std::string command_key_name(int key, int scancode, int modifiers) {
  static const std::map<int, std::string> names{
      {GLFW_KEY_SPACE, "Space"}, {GLFW_KEY_LEFT, "Left"},     {GLFW_KEY_RIGHT, "Right"},
      {GLFW_KEY_UP, "Up"},       {GLFW_KEY_DOWN, "Down"},     {GLFW_KEY_HOME, "Home"},
      {GLFW_KEY_ESCAPE, "Esc"},  {GLFW_KEY_DELETE, "Delete"}, {GLFW_KEY_END, "End"},
      {GLFW_KEY_TAB, "Tab"},     {GLFW_KEY_F1, "F1"}};
  if (const auto named = names.find(key); named != names.end()) return named->second;
  const char* character = glfwGetKeyName(key, scancode);
  if ((modifiers & GLFW_MOD_CONTROL) == 0 || character == nullptr) return {};
  return ((modifiers & GLFW_MOD_SHIFT) != 0 ? "Ctrl+Shift+" : "Ctrl+") +
         character_key_name(static_cast<unsigned char>(*character));
}

}  // namespace

Input::Input(GLFWwindow* window) : window_(window) {
  glfwSetWindowUserPointer(window, this);
  take_events_at_once();
  listen_to_keys();
  listen_to_mouse();
}

void Input::listen_to_keys() {
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    const std::string name = action == GLFW_RELEASE ? "" : command_key_name(key, scancode, modifiers);
    const auto down = [&](int left, int right) {
      return glfwGetKey(window, left) + glfwGetKey(window, right) > 0;
    };
    const bool control = down(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
    const bool shift = down(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
    input_of(window).events_.push_back(
        {action == GLFW_REPEAT ? Kind::other : Kind::press, [=](UserInput& input) {
           ImGui_ImplGlfw_KeyCallback(window, key, scancode, action, modifiers);
           report_modifiers(control, shift);
           if (!name.empty()) input.keys.push_back(name);
         }});
  });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
    const std::string name = character_key_name(character);
    input_of(window).events_.push_back({Kind::other, [=](UserInput& input) {
                                          ImGui_ImplGlfw_CharCallback(window, character);
                                          if (!name.empty()) input.keys.push_back(name);
                                        }});
  });
}

void Input::listen_to_mouse() {
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    Input& self = input_of(window);
    const ImVec2 at(static_cast<float>(x), static_cast<float>(y));
    self.events_.push_back({Kind::move, [&self, at](UserInput&) { self.mouse_ = at; }});
  });
  glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int entered) {
    Input& self = input_of(window);
    if (entered == GLFW_TRUE) return;
    self.events_.push_back({Kind::move, [&self](UserInput&) {
                              if (!ImGui::IsAnyMouseDown()) self.mouse_ = {-FLT_MAX, -FLT_MAX};
                            }});
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*modifiers*/) {
    Input& self = input_of(window);
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
    self.events_.push_back(
        {Kind::press, [&self, button, action](UserInput&) { self.buttons_.at(button) = action != 0; }});
  });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
    input_of(window).events_.push_back(
        {Kind::wheel, [=](UserInput&) { ImGui_ImplGlfw_ScrollCallback(window, x, y); }});
  });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    const std::vector<std::filesystem::path> files(paths, paths + count);
    input_of(window).events_.push_back({Kind::other, [files](UserInput& input) { input.dropped = files; }});
  });
}

UserInput Input::deliver() {
  UserInput input;
  while (pending()) {
    const Event event = std::move(events_.front());
    events_.pop_front();
    event.deliver(input);
    if (event.kind == Kind::press || (pending() && events_.front().kind != event.kind)) break;
  }
  report_mouse_position(mouse_);
  for (int button = 0; button <= GLFW_MOUSE_BUTTON_MIDDLE; ++button)
    report_mouse_button(button, buttons_.at(button));
  return input;
}

}  // namespace glbeam::ui
