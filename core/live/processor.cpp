#include "core/live/processor.hpp"

#include <algorithm>

#include "core/live/ring.hpp"
#include "core/model/parallel.hpp"
#include "core/stages/beamform/stage.hpp"

namespace glbeam::live {
namespace {

std::optional<BeamformerShaderKind> shader_of_pass(std::string_view pass, bool demodulates) {
  if (pass == "peak") return BeamformerShaderKind_Reshape;
  if (pass == "decode") return BeamformerShaderKind_Decode;
  if (pass == "pack") return demodulates ? BeamformerShaderKind_Demodulate : BeamformerShaderKind_Filter;
  const bool sums = pass == "beamform" || pass == "merge" || pass == "delays";
  return sums ? std::optional(BeamformerShaderKind_DAS) : std::nullopt;
}

}  // namespace

/// Its frames have the server's numbers, and only the one that is being processed can be read.
class Processor::BlockSource : public FrameSource {
 public:
  explicit BlockSource(std::shared_ptr<const Setup> of) : setup(std::move(of)) {}

  [[nodiscard]] const Acquisition& acquisition() const override { return setup->acquisition; }
  [[nodiscard]] std::size_t frame_count() const override { return SIZE_MAX / 2; }
  void read_frame(std::size_t /*frame*/, std::span<std::byte> destination) override {
    parallel_copy(samples, destination, copy_threads_beside_client);
  }

  std::shared_ptr<const Setup> setup;
  std::span<const std::byte> samples;
};

Stream& Processor::stream_of(std::size_t client) {
  return streams_.try_emplace(client, programs_, budget_, history_, client).first->second;
}

void Processor::end_stream(std::size_t client) {
  auto ended = streams_.extract(client);
  if (!ended) return;
  ended.mapped().restart();
  std::ranges::move(ended.mapped().take_warnings(), std::back_inserter(last_words_));
}

std::vector<Pipeline*> Processor::pipelines() {
  std::vector<Pipeline*> all;
  for (auto& [number, block] : blocks_) all.push_back(&block.pipeline);
  for (auto& [client, stream] : streams_) all.push_back(&stream.pipeline());
  return all;
}

void Processor::make_room(Pipeline& own, std::size_t bytes) {
  std::vector<Pipeline*> others = pipelines();
  std::erase(others, &own);
  for (Pipeline* other : others) bytes += other->executor().allocated_bytes();
  if (bytes <= budget_.limits.memory_bytes) return;
  for (Pipeline* other : others) other->release();
}

Processor::BlockPipeline& Processor::pipeline_for(const Frame& frame) {
  BlockPipeline& own = blocks_.try_emplace(frame.block, programs_, budget_.limits).first->second;
  make_room(own.pipeline, frame.setup->gpu_bytes);
  if (own.source && own.source->setup == frame.setup) return own;

  collect_checks(true);
  own.source.reset();
  const auto source = std::make_shared<BlockSource>(frame.setup);
  own.pipeline.configure(source, frame.setup->settings);
  own.pipeline.executor().time_passes(true);
  own.source = source;
  note_on_sum(own.pipeline);
  return own;
}

// Only once, since it takes a design and a client may change its parameters with every frame.
void Processor::note_on_sum(const Pipeline& pipeline) {
  if (has_noted_sum_ || !repays_design(pipeline.recipe(), budget_.limits)) return;
  has_noted_sum_ = true;
  if (Factorization* factorization = pipeline.beamformer().factorization()) {
    notes_ = factorized_notes(*factorization);
  } else if (const auto note = faster_sum_note(pipeline.recipe())) {
    notes_ = {*note};
  }
}

std::optional<Processor::Processed> Processor::process(const Frame& frame, const Progress& progress) {
  BlockPipeline& block = pipeline_for(frame);
  block.source->samples = frame.samples;
  std::optional<PipelineImage> image;
  std::shared_ptr<const gl::Buffer> kept;
  try {
    image = block.pipeline.compute(frames_, progress, frame.tag);
    if (!image) return std::nullopt;
    kept = history_.add(*image, frame.setup->complex_image, frame.client);
  } catch (...) {
    block.pipeline.forget_frames();  // The next frame gets this one's number.
    throw;
  }
  return Processed{count_work(block.pipeline, frame.setup->demodulates, frame.arrived),
                   image->shape,
                   kept,
                   gl::Fence::insert(),
                   block.pipeline.algorithm(),
                   std::exchange(notes_, {})};
}

std::size_t Processor::count_work(Pipeline& pipeline, bool demodulates,
                                  std::chrono::steady_clock::time_point arrived) {
  const std::chrono::duration<float> interval = arrived - std::exchange(last_arrival_, arrived);
  timed_.at(frames_ % timed_.size()) = {pipeline.executor().take_timers(), demodulates,
                                        frames_ > 0 ? interval.count() : 0};
  return frames_++;
}

std::size_t Processor::gpu_bytes() {
  std::size_t bytes = budget_.history_bytes;
  for (Pipeline* pipeline : pipelines()) bytes += pipeline->executor().allocated_bytes();
  return bytes;
}

std::vector<PassTime> Processor::earlier_passes() {
  return frames_ < 2 ? std::vector<PassTime>() : timed_.at((frames_ - 2) % timed_.size()).timers.read();
}

BeamformerComputeStatsTable Processor::timings() {
  BeamformerComputeStatsTable table{};
  for (std::size_t frame = frames_ - std::min(frames_, timed_.size()); frame < frames_; ++frame) {
    const std::size_t row = frame % timed_.size();
    Timed& timed = timed_.at(row);
    table.rf_time_deltas[row] = timed.interval;
    table.shader_count = 0;
    for (const PassTime& pass : timed.timers.read()) {
      const auto shader = shader_of_pass(pass.name, timed.demodulates);
      if (!shader) continue;
      if (table.shader_count == 0 || table.shader_ids[table.shader_count - 1] != *shader)
        table.shader_ids[table.shader_count++] = *shader;
      table.times[row][table.shader_count - 1] += static_cast<float>(pass.seconds);
    }
  }
  return table;
}

void Processor::collect_checks(bool wait) {
  for (auto& [number, block] : blocks_) {
    if (!block.source) continue;
    for (const FrameCheck& check : block.pipeline.beamformer().checker().take(wait)) {
      if (check.faults != 0) faults_.add(check);
    }
  }
}

std::vector<std::string> Processor::take_warnings() {
  using namespace std::chrono_literals;
  collect_checks(false);
  const auto now = std::chrono::steady_clock::now();
  std::vector<std::string> warnings = std::exchange(last_words_, {});
  for (auto& [client, stream] : streams_)
    std::ranges::move(stream.take_warnings(), std::back_inserter(warnings));
  if (faults_.empty() || now < next_warning_) return warnings;
  next_warning_ = std::max(next_warning_, now - 10s) + 1s;
  std::ranges::move(std::exchange(faults_, {}).warnings(), std::back_inserter(warnings));
  return warnings;
}

bool Processor::owes_warnings() const {
  if (std::ranges::any_of(streams_, [](const auto& entry) { return entry.second.owes_warnings(); }))
    return true;
  return !faults_.empty() || std::ranges::any_of(blocks_, [](const auto& entry) {
    return entry.second.source && entry.second.pipeline.beamformer().checker().has_pending();
  });
}

}  // namespace glbeam::live
