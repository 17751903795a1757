#pragma once

#include <imgui.h>

#include <array>
#include <deque>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

struct GLFWwindow;

namespace glbeam::ui {

/// What the user did in one frame, beyond what Dear ImGui is told.
struct UserInput {
  std::vector<std::string> keys;  ///< Named as menus show them, such as "Ctrl+O", "D" and "Space".
  std::vector<std::filesystem::path> dropped;
};

/// Hands a window's events on in order, one press or release a frame, so that a slow frame loses no click or
/// key.
class Input {
 public:
  explicit Input(GLFWwindow* window);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  [[nodiscard]] bool pending() const { return !events_.empty(); }

  /// Call after the backend's NewFrame and before Dear ImGui's.
  UserInput deliver();

 private:
  /// A frame takes one press or release, or a run of events of another kind.
  enum class Kind { press, move, wheel, other };

  struct Event {
    Kind kind = Kind::other;
    std::function<void(UserInput&)> deliver;
  };

  void listen_to_keys();
  void listen_to_mouse();

  GLFWwindow* window_;
  std::deque<Event> events_;
  ImVec2 mouse_{-FLT_MAX, -FLT_MAX};
  std::array<bool, 3> buttons_{};
};

}  // namespace glbeam::ui
