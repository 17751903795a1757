#include "core/stages/front_end/frame_checker.hpp"

#include <cstring>
#include <utility>

namespace glbeam {
namespace {

const BufferRange frame_faults{"frame faults"};  // Of each frame of each of the latest runs.

}  // namespace

static_assert(2 * level_marks == magnitude_bins, "an invocation of check.comp takes one of each");

void FrameChecker::configure(int frames, bool floats) {
  if (frames == frames_ && floats == floats_) return;
  collect(true);
  frames_ = 0;  // In case memory runs out.
  const std::size_t bytes = frames * sizeof(unsigned);
  buffers_.assign({{frame_peaks.buffer, bytes},
                   {frame_histograms.buffer, bytes * (floats ? magnitude_bins : 1)},
                   {image_levels.buffer, bytes * 2 * level_marks},
                   {.name = frame_faults.buffer, .bytes = bytes * runs_.size(), .read_by_host = true}});
  frames_ = frames;
  floats_ = floats;
  is_clear_ = false;
}

void FrameChecker::check_and_clear() {
  if (const std::size_t held = issued_ - collected_; held >= runs_.size() / 2) collect(held == runs_.size());
  executor_.run({Pass::of("", CheckShader{floats_}, {static_cast<int>(issued_ % runs_.size()) * frames_},
                          {frames_, 1, 1},
                          {{CheckShader::peaks_binding, frame_peaks},
                           {CheckShader::histograms_binding, frame_histograms},
                           {CheckShader::marks_binding, image_levels},
                           {CheckShader::faults_binding, frame_faults}})});
}

void FrameChecker::begin_run() {
  if (!std::exchange(is_clear_, false)) check_and_clear();
}

void FrameChecker::end_run(std::size_t first, int count) {
  check_and_clear();
  is_clear_ = true;
  runs_.at(issued_++ % runs_.size()) = {first, std::min(count, frames_)};
}

void FrameChecker::collect(bool wait) {
  while (collected_ < issued_) {
    if (collected_ == fenced_) {
      fence_ = gl::Fence::insert();
      fenced_ = issued_;
    }
    if (wait) fence_.wait();
    if (!fence_.has_passed()) return;
    for (; collected_ < fenced_; ++collected_) {
      const std::size_t slot = collected_ % runs_.size();
      for (int frame = 0; frame < runs_.at(slot).count; ++frame) {
        unsigned& faults = checks_.emplace_back(FrameCheck{runs_.at(slot).first + frame}).faults;
        std::memcpy(&faults, &executor_.mapped(frame_faults.buffer)[(slot * frames_ + frame) * sizeof faults],
                    sizeof faults);
      }
    }
  }
}

std::vector<FrameCheck> FrameChecker::take(bool wait) {
  collect(wait);
  return std::exchange(checks_, {});
}

void FrameChecker::forget() {
  collected_ = fenced_ = issued_;
  checks_.clear();
}

}  // namespace glbeam
