#include "core/engine/frame_checker.hpp"

#include <cstring>
#include <utility>

namespace glbeam {

static_assert(2 * level_marks == magnitude_bins, "an invocation of check.comp takes one of each");

void FrameChecker::configure(int frames, bool floats) {
  if (frames == frames_ && floats == floats_) return;
  collect(true);
  frames_ = 0;  // In case memory runs out.
  const std::size_t bytes = frames * sizeof(unsigned);
  peaks_ = gl::Buffer("peaks of frames", bytes);
  histograms_ = gl::Buffer("histograms of frames", bytes * (floats ? magnitude_bins : 1));
  marks_ = gl::Buffer("levels of images", bytes * 2 * level_marks);
  faults_ = gl::Buffer("faults of frames", bytes * runs_.size(), gl::Buffer::Memory::download);
  frames_ = frames;
  floats_ = floats;
  is_clear_ = false;
}

void FrameChecker::check_and_clear() {
  if (const std::size_t held = issued_ - collected_; held >= runs_.size() / 2) collect(held == runs_.size());
  peaks_.view().bind(CheckShader::peaks_binding);
  histograms_.view().bind(CheckShader::histograms_binding);
  marks_.view().bind(CheckShader::marks_binding);
  faults_.view().bind(CheckShader::faults_binding);
  programs_.dispatch(CheckShader{floats_}, {static_cast<int>(issued_ % runs_.size()) * frames_},
                     {frames_, 1, 1});
  gl::barrier();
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
        std::memcpy(&faults, &faults_.mapped()[(slot * frames_ + frame) * sizeof faults], sizeof faults);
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
