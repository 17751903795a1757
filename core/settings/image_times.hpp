#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/acquisition.hpp"
#include "core/settings/frame_selection.hpp"

namespace glbeam {

/// As stated, or else as recorded.
inline std::optional<double> frame_rate_of(const Acquisition& acquisition, const Settings& settings) {
  return settings.doppler.frame_rate ? settings.doppler.frame_rate : acquisition.frame_rate;
}

/// When the images of a series were taken. Those of one frame's transmits count as one.
struct ImageTimes {
  /// For the first `images` of a selection, which has no images for each transmit.
  static ImageTimes of(const FrameSelection& selection, std::size_t images, std::optional<double> frame_rate);

  /// In seconds from the source's first frame or, without a rate, in frames.
  [[nodiscard]] std::vector<double> values() const;
  /// A line for each image.
  [[nodiscard]] std::string csv() const;

  /// The middle of the frames that each is made from; for a filtered frame, its own.
  std::vector<double> frames;
  std::optional<double> frame_rate;
};

}  // namespace glbeam
