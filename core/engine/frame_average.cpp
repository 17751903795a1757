#include "core/engine/frame_average.hpp"

#include <algorithm>

#include "core/plan/arithmetic.hpp"
#include "generated/pipeline.hpp"

namespace glbeam {

void FrameAverage::add(const DeviceImage& image, std::size_t count) {
  if (std::exchange(shape_, image.shape) != image.shape) clear();
  gl::Buffer copy;
  while (latest_.size() >= count) {
    copy = std::move(latest_.front());
    latest_.pop_front();
  }
  if (copy.size() == 0) copy = gl::Buffer("averaging frames", shape_.bytes());
  image.values.copy_to(copy.view());
  latest_.push_back(std::move(copy));
}

DeviceImage FrameAverage::mean() {
  if (mean_.size() != shape_.bytes()) mean_ = gl::Buffer("the mean of frames", shape_.bytes());
  constexpr std::size_t part_bytes = 8 << 20;  // Within every device's storage block.
  int place = 0;
  for (const gl::Buffer& term : latest_) {
    ++place;
    for (std::size_t offset = 0; offset < mean_.size(); offset += part_bytes) {
      const std::size_t bytes = std::min(part_bytes, mean_.size() - offset);
      const int count = static_cast<int>(bytes / sizeof(float));
      term.view().part(offset, bytes).bind(AverageShader::term_binding);
      mean_.view().part(offset, bytes).bind(AverageShader::mean_binding);
      programs_.dispatch(AverageShader{}, {.count = count, .place = place}, {divide_up(count, 256), 1, 1});
    }
    gl::barrier();
  }
  return {shape_, mean_.view()};
}

}  // namespace glbeam
