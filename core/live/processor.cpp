#include "core/live/processor.hpp"

#include <algorithm>

#include "core/model/memory_source.hpp"

namespace glbeam::live {
namespace {

constexpr std::size_t timed_frames = std::size(BeamformerComputeStatsTable{}.rf_time_deltas);

BeamformerShaderKind shader_of_pass(std::string_view pass, const Setup& setup) {
  if (pass == "decode") return BeamformerShaderKind_Decode;
  if (pass == "beamform") return BeamformerShaderKind_DAS;
  if (pass != "pack") return BeamformerShaderKind_Reshape;
  return setup.demodulates ? BeamformerShaderKind_Demodulate : BeamformerShaderKind_Filter;
}

}  // namespace

class Processor::BlockSource : public Source {
 public:
  BlockSource(Processor& processor, std::shared_ptr<const Setup> setup)
      : processor_(processor), setup_(std::move(setup)) {}

  [[nodiscard]] const Acquisition& acquisition() const override { return setup_->acquisition; }
  [[nodiscard]] std::size_t frame_count() const override { return 1; }

  // The times of the frame before are asked for only now, so that the GPU works on it during the copy.
  void read(std::size_t /*frame*/, std::span<std::byte> destination) override {
    parallel_copy(samples, destination);
    processor_.collect_times();
  }

  std::span<const std::byte> samples;

 private:
  Processor& processor_;
  std::shared_ptr<const Setup> setup_;
};

Processor::Processor(gl::Programs& programs, const Budget& budget)
    : programs_(programs), budget_(budget), history_(budget.history_bytes) {}

Processor::Lane& Processor::lane_for(const Frame& frame) {
  const auto found = lanes_.find(frame.block);
  if (found != lanes_.end() && found->second.setup == frame.setup) return found->second;
  collect_times();
  collect_checks(true);
  std::size_t gpu_bytes = frame.setup->gpu_bytes;
  for (const auto& [block, other] : lanes_) {
    if (block != frame.block && other.setup) gpu_bytes += other.setup->gpu_bytes;
  }
  if (gpu_bytes > budget_.limits.memory_bytes) lanes_.clear();

  Lane& lane = lanes_.try_emplace(frame.block, programs_, budget_.limits).first->second;
  lane.setup.reset();
  lane.source = std::make_shared<BlockSource>(*this, frame.setup);
  lane.pipeline.configure(lane.source, frame.setup->settings);
  lane.pipeline.engine().time_passes(true);
  lane.setup = frame.setup;
  return lane;
}

std::optional<DeviceImage> Processor::process(const Frame& frame, const Progress& progress) {
  Lane& lane = lane_for(frame);
  lane.source->samples = frame.samples;
  lane.pipeline.forget_frames();
  std::optional<DeviceImage> image = lane.pipeline.compute(0, progress);
  if (!image) return image;
  lane.unchecked.push_back(frames_);
  if (frame.setup->average > 1) {
    FrameAverage& average = averages_.try_emplace({frame.block, frame.tag}, programs_).first->second;
    average.add(*image, frame.setup->average);
    image = average.mean();
  } else {
    averages_.erase({frame.block, frame.tag});
  }
  history_.add(*image, frame.setup->complex_image, frame.client);

  const std::chrono::duration<float> interval = frame.arrived - std::exchange(last_arrival_, frame.arrived);
  table_.rf_time_deltas[frames_ % timed_frames] = frames_ > 0 ? interval.count() : 0;
  ++frames_;
  untimed_ = &lane;
  gl::Fence::insert();  // Submits the work.
  return image;
}

void Processor::collect_times() {
  Lane* lane = std::exchange(untimed_, nullptr);
  if (lane == nullptr) return;
  passes_ = lane->pipeline.engine().pass_times();
  auto& times = table_.times[(frames_ - 1) % timed_frames];
  std::ranges::fill(times, 0.0F);
  table_.shader_count = std::min(passes_.size(), std::size(times));
  for (std::size_t index = 0; index < table_.shader_count; ++index) {
    table_.shader_ids[index] = shader_of_pass(passes_[index].pass.name, *lane->setup);
    times[index] = static_cast<float>(passes_[index].seconds);
  }
}

void Processor::collect_checks(bool wait) {
  for (auto& [block, lane] : lanes_) {
    for (const FrameCheck& check : lane.pipeline.engine().checker().take(wait)) {
      if (lane.unchecked.empty()) break;  // Its frame failed.
      if (check.faults != 0) faults_.add({lane.unchecked.front(), check.faults});
      lane.unchecked.pop_front();
    }
  }
}

std::vector<std::string> Processor::take_warnings() {
  using namespace std::chrono_literals;
  collect_checks(false);
  const auto now = std::chrono::steady_clock::now();
  if (faults_.empty() || now < next_warning_) return {};
  next_warning_ = std::max(next_warning_, now - 10s) + 1s;
  return std::exchange(faults_, {}).warnings();
}

bool Processor::owes_warnings() const {
  return !faults_.empty() ||
         std::ranges::any_of(lanes_, [](const auto& entry) { return !entry.second.unchecked.empty(); });
}

const BeamformerComputeStatsTable& Processor::timings() {
  collect_times();
  return table_;
}

}  // namespace glbeam::live
