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
  /// The middle of the frames that an image is made from; for a filtered frame, its own.
  [[nodiscard]] double frame(std::size_t image) const;
  [[nodiscard]] std::vector<double> frames() const;
  /// In seconds from the source's first frame or, without a rate, in frames.
  [[nodiscard]] std::vector<double> values() const;
  /// A line for each image.
  [[nodiscard]] std::string csv() const;

  FrameSelection selection;  ///< Without images for each transmit.
  std::size_t count = 0;     ///< Of its first images.
  std::optional<double> frame_rate;
};

}  // namespace glbeam
