#include "core/settings/image_times.hpp"

#include <fmt/core.h>

namespace glbeam {

double ImageTimes::frame(std::size_t image) const {
  const Span span = selection.frames_of(image);
  const double within = selection.images_per_group > 1 && !selection.gathered
                            ? static_cast<double>(image % selection.images_per_group)
                            : static_cast<double>(span.end.value() - span.begin - 1) / 2;
  return static_cast<double>(span.begin) + within;
}

std::vector<double> ImageTimes::frames() const {
  std::vector<double> all(count);
  for (std::size_t image = 0; image < count; ++image) all[image] = frame(image);
  return all;
}

std::vector<double> ImageTimes::values() const {
  std::vector<double> all = frames();
  for (double& value : all) value /= frame_rate.value_or(1);
  return all;
}

std::string ImageTimes::csv() const {
  std::string text = "image,source_frame,time_s\n";
  for (std::size_t image = 0; image < count; ++image)
    text += fmt::format("{},{},{}\n", image, frame(image),
                        frame_rate ? fmt::format("{}", frame(image) / *frame_rate) : "");
  return text;
}

}  // namespace glbeam
