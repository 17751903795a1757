#include "core/viewer/image_timing.hpp"

#include <algorithm>

namespace glbeam {
namespace {

constexpr std::size_t images_in_history = 120;
constexpr std::size_t images_in_average = 32;
constexpr std::chrono::seconds rate_window(2);

}  // namespace

void ImageTiming::record(ViewerStatus& status, const std::vector<PassTime>& passes,
                         std::chrono::duration<double> took) {
  finished_.push_back({std::chrono::steady_clock::now(), made_++});
  while (finished_.size() > images_in_average ||
         (finished_.size() > 2 && finished_.back().time - finished_.front().time > rate_window)) {
    finished_.pop_front();
  }
  const auto images = static_cast<double>(finished_.size());
  const std::chrono::duration<double> span = finished_.back().time - finished_.front().time;
  status.images_per_second =
      images > 1 ? static_cast<double>(finished_.back().number - finished_.front().number) / span.count() : 0;

  ++status.images_done;
  status.image_seconds.push_back(took.count());
  if (status.image_seconds.size() > images_in_history) status.image_seconds.pop_front();

  const bool same_passes =
      std::equal(passes.begin(), passes.end(), status.passes.begin(), status.passes.end(),
                 [](const PassTime& a, const PassTime& b) { return a.shader == b.shader; });
  if (same_passes) {
    for (std::size_t i = 0; i < passes.size(); ++i) {
      status.passes[i].seconds += (passes[i].seconds - status.passes[i].seconds) / images;
    }
  } else if (!passes.empty()) {
    status.passes = passes;
  }
}

void ImageTiming::restart() { finished_.clear(); }

}  // namespace glbeam
