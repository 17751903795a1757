#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <glm/vec2.hpp>
#include <memory>
#include <optional>
#include <string>

#include "app/ui/input.hpp"
#include "core/gl/context.hpp"

namespace glbeam::ui {

/// The GLFW window, with Dear ImGui set up in it and a second context that shares its textures.
class Desktop {
 public:
  /// `size` is in units of the desktop's scale. Throws NoDisplay or a gl::Error.
  explicit Desktop(glm::ivec2 size);
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop();

  /// Makes the second context current on the calling thread for as long as `work` runs.
  void with_shared_context(std::size_t index, const std::function<void(const gl::DeviceInfo&)>& work) const;

  /// Ends `wait`, from any thread.
  static void wake();

  /// Sleeps until there is a reason to draw, and without input for `frame_interval` from the last frame.
  void wait(std::chrono::duration<double> frame_interval);

  /// `zoom` scales text and widgets beyond the desktop's own scale.
  UserInput begin_frame(float zoom);
  /// On return the GPU has finished with every texture that the frame showed.
  void end_frame();

  [[nodiscard]] bool closing() const;
  [[nodiscard]] glm::ivec2 size() const;
  void set_title(const std::string& title);
  void hide();

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  [[nodiscard]] float pixel_ratio() const;
  [[nodiscard]] float desktop_scale() const;

  Library library_;  // Destroys the windows too.
  GLFWwindow* window_ = nullptr;
  std::array<GLFWwindow*, 2> shared_{};  ///< For the viewer and for a server.
  std::optional<Input> input_;
  std::string title_;
  float scale_ = 0;
  int frames_to_settle_ = 1;
  bool tooltip_due_ = false;
  std::chrono::steady_clock::time_point frame_start_;
};

}  // namespace glbeam::ui
