#pragma once

#include <cstddef>

#include "core/settings/settings.hpp"

namespace glbeam {

/// Which of a source's frames each image is made from. They come in groups: an ensemble, or those that are
/// averaged.
struct FrameSelection {
  std::size_t first_frame = 0;
  std::size_t frame_count = 0;
  std::size_t frames_per_image = 1;
  std::size_t step = 1;              ///< From the first frame of one group to that of the next.
  std::size_t images_per_group = 1;  ///< A clutter filter on B-mode gives every frame of an ensemble.
  bool gathered = false;             ///< Localization then makes one image of all of those.

  [[nodiscard]] std::size_t group_count() const { return (frame_count + step - frames_per_image) / step; }
  [[nodiscard]] std::size_t image_count() const { return gathered ? 1 : group_count() * images_per_group; }
  [[nodiscard]] Span frames_of(std::size_t image) const {
    if (gathered) return {first_frame, first_frame + frame_count - left_over()};
    const std::size_t first = first_frame + image / images_per_group * step;
    return {first, first + frames_per_image};
  }
  /// How many groups lie within the first so many of its frames.
  [[nodiscard]] std::size_t groups_within(std::size_t frames) const {
    return frames < frames_per_image ? 0 : (frames - frames_per_image) / step + 1;
  }
  /// How many frames come after the last group.
  [[nodiscard]] std::size_t left_over() const { return (frame_count - frames_per_image) % step; }
  bool operator==(const FrameSelection&) const = default;
};

ClutterFilter chosen_clutter_filter(const DopplerSettings& settings);

/// False for plain B-mode.
bool uses_ensembles(const Settings& settings);

/// Throws an InputError if the source lacks frames that the settings need.
FrameSelection select_frames(const Settings& settings, std::size_t source_frames);

}  // namespace glbeam
