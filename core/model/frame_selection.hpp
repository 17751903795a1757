#pragma once

#include <cstddef>

#include "core/model/settings.hpp"

namespace glbeam {

/// Which of a source's frames each image is made from.
struct FrameSelection {
  std::size_t first_frame = 0;
  std::size_t frame_count = 0;
  std::size_t frames_per_image = 1;

  [[nodiscard]] std::size_t image_count() const { return frame_count + 1 - frames_per_image; }
  [[nodiscard]] Span frames_of(std::size_t image) const {
    return {first_frame + image, first_frame + image + frames_per_image};
  }
};

/// Throws an InputError if the source lacks frames that the settings need.
FrameSelection select_frames(const Settings& settings, std::size_t source_frames);

}  // namespace glbeam
