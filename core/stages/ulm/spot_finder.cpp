#include "core/stages/ulm/spot_finder.hpp"

#include <algorithm>

#include "core/model/arithmetic.hpp"

namespace glbeam {
namespace {

const BufferRange stacked_levels{"stacked levels"};
const BufferRange run_tallies{"tallies of levels"};
const BufferRange frame_thresholds{"thresholds"};
const BufferRange spot_places{"places of spots"};
const BufferRange spot_count{"count of spots"};
const BufferRange spot_fits{"fits of spots"};

constexpr double db_per_level = 6.020599913279624;
constexpr std::size_t most_stack_bytes = 32 << 20;
constexpr std::size_t most_stacked_frames = 1024;
constexpr std::size_t most_fits = 1 << 16;
/// In voxels (Sobolewski et al., IEEE TUFFC 2024).
constexpr float least_spot_width = 0.6F;

int runs_of(const SpotSearch& search) {
  return static_cast<int>(divide_up<std::size_t>(search.voxels(), ulm_run));
}

std::vector<BufferSpec> stack_buffers(const SpotSearch& search, std::size_t frames) {
  // No two maxima touch, so the list cannot overflow.
  const std::size_t maxima = frames * VoxelBox{.counts = (search.counts + 1) / 2}.voxels();
  return {{stacked_levels.buffer, frames * search.voxels() * sizeof(float)},
          {run_tallies.buffer, frames * runs_of(search) * sizeof(glm::vec4)},
          {frame_thresholds.buffer, frames * sizeof(float)},
          {spot_places.buffer, maxima * sizeof(int)},
          {spot_count.buffer, sizeof(int)},
          {spot_fits.buffer, std::min(maxima, most_fits) * sizeof(SpotFit)}};
}

}  // namespace

SpotFinder::SpotFinder(Executor& executor, const SpotSearch& search, int capacity)
    : executor_(executor), search_(search), capacity_(capacity), buffers_(executor) {
  buffers_.assign(stack_buffers(search, capacity));
}

int SpotFinder::capacity_for(const SpotSearch& search, const DeviceLimits& limits, std::size_t memory_bytes) {
  const std::size_t most_voxels =
      std::min(limits.storage_block_bytes / sizeof(glm::vec2), std::size_t{most_groups} * ulm_run);
  if (search.voxels() > most_voxels) {
    throw InputError("on this device ulm takes grids of up to {} voxels, and this one has {}", most_voxels,
                     search.voxels());
  }
  const std::size_t bytes = std::min({most_stack_bytes, limits.storage_block_bytes, memory_bytes / 32});
  return static_cast<int>(
      std::clamp<std::size_t>(bytes / (search.voxels() * sizeof(float)), 1, most_stacked_frames));
}

std::size_t SpotFinder::bytes_for(const SpotSearch& search, int capacity) {
  return Graph{stack_buffers(search, capacity)}.bytes();
}

int SpotFinder::add(const Batch& batch, int first) {
  const Field& field = batch.fields.front();
  const int count = std::min(batch.count - first, capacity_ - stacked_);
  const BufferRange images =
      field.values.part(first * batch.stride, (count - 1) * batch.stride + field.shape.bytes());
  executor_.run({Pass::of("levels", UlmLevelsShader{field.shape.quantity == Quantity::echo ? 2 : 1},
                          {.voxels = static_cast<int>(search_.voxels()),
                           .image_stride = static_cast<int>(batch.stride / sizeof(float)),
                           .first_frame = stacked_},
                          {runs_of(search_), count, 1},
                          {{UlmLevelsShader::images_binding, images},
                           {UlmLevelsShader::levels_binding, stacked_levels},
                           {UlmLevelsShader::runs_binding, run_tallies}})});
  stacked_ += count;
  return count;
}

int SpotFinder::detect() {
  Steps steps{Clear{spot_count}};
  if (search_.threshold_db) {
    const std::vector levels(stacked_, static_cast<float>(*search_.threshold_db / db_per_level));
    executor_.view(frame_thresholds).write(std::as_bytes(std::span(levels)));
  } else {
    steps.emplace_back(Pass::of("thresholds", UlmThresholdsShader{},
                                {.run_count = runs_of(search_),
                                 .over_noise = static_cast<float>(threshold_over_noise_db / db_per_level),
                                 .under_peak = static_cast<float>(threshold_under_peak_db / db_per_level)},
                                {stacked_, 1, 1},
                                {{UlmThresholdsShader::runs_binding, run_tallies},
                                 {UlmThresholdsShader::thresholds_binding, frame_thresholds}}));
  }
  steps.emplace_back(
      Pass::of("detect", UlmDetectShader{},
               {.counts = search_.counts, .margin = glm::min(search_.reach, 1) * search_.spacing},
               {runs_of(search_), stacked_, 1},
               {{UlmDetectShader::levels_binding, stacked_levels},
                {UlmDetectShader::thresholds_binding, frame_thresholds},
                {UlmDetectShader::places_binding, spot_places},
                {UlmDetectShader::place_count_binding, spot_count}}));
  executor_.run(steps);
  return executor_.view(spot_count).read<int>().front();
}

std::vector<SpotFit> SpotFinder::localize(int count) {
  std::vector<SpotFit> fits(count);
  for (int first = 0; first < count; first += most_fits) {
    const int part = std::min<int>(count - first, most_fits);
    executor_.run({Pass::of("localize", UlmLocalizeShader{search_.dimensions()},
                            {.counts = search_.counts,
                             .reach = search_.reach,
                             .spacing = search_.spacing,
                             .first = first,
                             .count = part},
                            {divide_up(part, ulm_fit_lanes), 1, 1},
                            {{UlmLocalizeShader::levels_binding, stacked_levels},
                             {UlmLocalizeShader::places_binding, spot_places},
                             {UlmLocalizeShader::fits_binding, spot_fits}})});
    executor_.view(spot_fits.part(0, part * sizeof(SpotFit)))
        .read(std::as_writable_bytes(std::span(fits).subspan(first, part)));
  }
  return fits;
}

SpotFinder::Found SpotFinder::find() {
  std::vector<SpotFit> fits = localize(detect());
  std::erase_if(fits, [](const SpotFit& fit) { return fit.widths.x == 0; });
  // The GPU's order differs from run to run.
  std::ranges::sort(fits, {}, &SpotFit::place);

  const BufferRange last_threshold = frame_thresholds.part((stacked_ - 1) * sizeof(float), sizeof(float));
  Found found{.threshold_db = executor_.view(last_threshold).read<float>().front() * db_per_level};
  found.spots.reserve(fits.size());
  const glm::ivec3 counts = search_.counts;
  for (const SpotFit& fit : fits) {
    const int row = fit.place / counts.x;
    const int plane = row / counts.y;
    found.spots.push_back({static_cast<std::size_t>(plane / counts.z),
                           glm::vec3(fit.place % counts.x, row % counts.y, plane % counts.z) + fit.shift,
                           static_cast<float>(fit.level * db_per_level)});
    for (int index = 0; index < search_.dimensions(); ++index)
      found.narrow[index] += fit.widths[index] < least_spot_width ? 1 : 0;
  }
  stacked_ = 0;
  return found;
}

}  // namespace glbeam
