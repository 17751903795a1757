#include "core/engine/frame_checker.hpp"

#include <cstring>
#include <utility>

namespace glbeam {

void FrameChecker::configure(int frames, bool floats) {
  if (frames == frames_ && floats == floats_) return;
  frames_ = 0;  // In case memory runs out.
  facts_ = gl::Buffer("facts of frames", frames * sizeof(FrameFacts));
  histograms_ = gl::Buffer("histograms of frames", frames * sizeof(unsigned) * (floats ? magnitude_bins : 1));
  frames_ = frames;
  floats_ = floats;
  is_clear_ = false;
}

FrameChecker::Run& FrameChecker::check_and_clear() {
  if (issued_ - collected_ == runs_.size()) collect_oldest();
  Run& run = runs_.at(issued_ % runs_.size());
  if (const std::size_t bytes = frames_ * sizeof(unsigned); run.faults.size() < bytes)
    run.faults = gl::Buffer("faults of frames", bytes, gl::Buffer::Memory::download);
  facts_.view().bind(CheckShader::facts_binding);
  histograms_.view().bind(CheckShader::histograms_binding);
  run.faults.view().bind(CheckShader::faults_binding);
  programs_.dispatch(CheckShader{floats_}, {}, {frames_, 1, 1});
  gl::barrier();
  return run;
}

void FrameChecker::begin_run() {
  if (!std::exchange(is_clear_, false)) check_and_clear();
}

void FrameChecker::end_run(std::size_t first, int count) {
  Run& run = check_and_clear();
  is_clear_ = true;
  run.done = gl::Fence::insert();
  run.first = first;
  run.count = std::min(count, frames_);
  ++issued_;
}

void FrameChecker::collect_oldest() {
  const Run& run = runs_.at(collected_ % runs_.size());
  run.done.wait();
  for (int frame = 0; frame < run.count; ++frame) {
    FrameCheck& check = checks_.emplace_back(FrameCheck{run.first + frame});
    std::memcpy(&check.faults, &run.faults.mapped()[frame * sizeof check.faults], sizeof check.faults);
  }
  ++collected_;
}

std::vector<FrameCheck> FrameChecker::take(bool wait) {
  while (collected_ < issued_ && (wait || runs_.at(collected_ % runs_.size()).done.has_passed()))
    collect_oldest();
  return std::exchange(checks_, {});
}

void FrameChecker::forget() {
  collected_ = issued_;
  checks_.clear();
}

}  // namespace glbeam
