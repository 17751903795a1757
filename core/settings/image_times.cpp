#include "core/settings/image_times.hpp"

#include <fmt/core.h>

namespace glbeam {

ImageTimes ImageTimes::of(const FrameSelection& selection, std::size_t images,
                          std::optional<double> frame_rate) {
  ImageTimes times{{}, frame_rate};
  for (std::size_t image = 0; image < images; ++image) {
    const Span frames = selection.frames_of(image);
    const double within = selection.images_per_group > 1 && !selection.gathered
                              ? static_cast<double>(image % selection.images_per_group)
                              : static_cast<double>(frames.end.value() - frames.begin - 1) / 2;
    times.frames.push_back(static_cast<double>(frames.begin) + within);
  }
  return times;
}

std::vector<double> ImageTimes::values() const {
  std::vector<double> all = frames;
  for (double& value : all) value /= frame_rate.value_or(1);
  return all;
}

std::string ImageTimes::csv() const {
  std::string text = "image,source_frame,time_s\n";
  for (std::size_t image = 0; image < frames.size(); ++image)
    text += fmt::format("{},{},{}\n", image, frames[image],
                        frame_rate ? fmt::format("{}", frames[image] / *frame_rate) : "");
  return text;
}

}  // namespace glbeam
