#include "core/runner/frame_beamformer.hpp"

#include <algorithm>

#include "core/plan/arithmetic.hpp"

namespace glbeam {
namespace {

// Larger batches gain little, and a software renderer's memory is the host's.
constexpr std::size_t most_batch_frames = 256;
constexpr std::size_t most_batch_bytes = 512 << 20;

int batch_frames(const Recipe& recipe, const DeviceLimits& limits, std::size_t frames,
                 std::optional<Kernel> kernel) {
  if (frames == 1) return 1;
  const std::size_t most =
      std::clamp<std::size_t>(most_batch_bytes / recipe.raw.frame_bytes(), 1, most_batch_frames);
  const std::size_t fitting =
      make_plan(recipe, limits, static_cast<int>(std::min(frames, most)), kernel).frames;
  // Even batches, since a short last one costs as much as a full one.
  return static_cast<int>(even_share(frames, fitting));
}

}  // namespace

Progress part_of(const Progress& progress, double index, double count) {
  if (!progress) return {};
  return [progress, index, count](double done) { return progress(std::min((index + done) / count, 1.0)); };
}

void add_pass_times(std::vector<PassTime>& total, const std::vector<PassTime>& more) {
  for (const PassTime& time : more) {
    const auto same =
        std::ranges::find(total, time.pass.name, [](const PassTime& each) { return each.pass.name; });
    if (same == total.end()) {
      total.push_back(time);
    } else {
      same->seconds += time.seconds;
    }
  }
}

void FrameBeamformer::configure(std::shared_ptr<Source> source, Recipe recipe, std::size_t frames,
                                std::size_t memory_bytes, bool alike) {
  std::optional<Kernel> kernel;
  // The other beamformers have only one kernel.
  if (alike && recipe.beamformer == Beamformer::das) kernel = Kernel::ensemble;
  engine_.limit_memory(memory_bytes);
  const int batch = batch_frames(recipe, engine_.limits(), frames, kernel);
  const int batch_before = engine_.plan().frames;
  // Forgotten first, in case the GPU runs out of memory half way.
  const std::optional<FrameRange> uploaded = std::exchange(uploaded_, std::nullopt);
  frames_ = 0;
  engine_.configure(recipe, batch, kernel);
  if (source == source_ && recipe.raw == recipe_.raw && engine_.plan().frames == batch_before)
    uploaded_ = uploaded;
  source_ = std::move(source);
  recipe_ = std::move(recipe);
  frames_ = frames;
  memory_bytes_ = memory_bytes;
  alike_ = alike;
}

void FrameBeamformer::plan_for(const Grid& grid, std::size_t frames, std::size_t memory_bytes) {
  if (grid == recipe_.grid && frames == frames_ && memory_bytes == memory_bytes_) return;
  collect_times();
  Recipe recipe = recipe_;
  recipe.grid = grid;
  configure(source_, std::move(recipe), frames, memory_bytes, alike_);
}

bool FrameBeamformer::run(std::size_t first, std::size_t count, const BatchSink& sink,
                          const Progress& progress) {
  const std::size_t batch = engine_.plan().frames;
  const std::size_t batches = divide_up(count, batch);
  for (std::size_t index = 0; index < batches; ++index) {
    const std::size_t done = index * batch;
    const FrameRange range{first + done, static_cast<int>(std::min(batch, count - done))};
    const Progress part = part_of(progress, static_cast<double>(index), static_cast<double>(batches));
    if (index > 0 && part && !part(0)) return false;
    if (uploaded_ != range) {
      uploaded_.reset();
      engine_.upload(*source_, range.first, range.count);
      uploaded_ = range;
    }
    collect_times();
    if (!engine_.run(part)) return false;
    has_uncollected_times_ = timing_;
    sink(done, range.count);
  }
  return true;
}

void FrameBeamformer::start_timing() {
  engine_.time_passes(true);
  timing_ = true;
  has_uncollected_times_ = false;
  times_.clear();
}

void FrameBeamformer::collect_times() {
  if (std::exchange(has_uncollected_times_, false)) add_pass_times(times_, engine_.pass_times());
}

std::vector<PassTime> FrameBeamformer::take_pass_times() {
  collect_times();
  return std::exchange(times_, {});
}

}  // namespace glbeam
