#include "core/stages/factorized/parts.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "core/model/arithmetic.hpp"

namespace glbeam::factorized {
namespace {

// In samples, or entries of delays.
struct Usage {
  explicit Usage(std::span<const Part> parts, glm::ivec3 real_counts) {
    std::vector<std::size_t> levels;
    for (const Part& part : parts) {
      const std::vector<Merge>& merges = part.slab->merges;
      levels.resize(std::max(levels.size(), merges.size()));
      glm::ivec3 counts = real_counts;
      std::size_t boxes = 1;
      for (std::size_t k = 0; k < merges.size(); ++k) {
        const Level& level = merges[k].level;
        boxes = part.boxes(level.size).voxels();
        (k + 1 == merges.size() ? buffers[2] : levels[k]) += boxes * box_samples(level) * part.frames;
        delays += boxes * box_delays(std::exchange(counts, level.counts));
      }
      delays += boxes * box_delays(counts);  // For the last pass.
    }
    for (std::size_t k = 0; k < levels.size(); ++k)
      buffers.at(k % 2) = std::max(buffers.at(k % 2), levels[k]);
  }

  [[nodiscard]] std::size_t samples() const { return buffers[0] + buffers[1] + buffers[2]; }
  [[nodiscard]] bool has_room_for_samples(const PartLimits& limits) const {
    return std::ranges::max(buffers) <= limits.buffer_samples && samples() <= limits.samples;
  }

  std::array<std::size_t, 3> buffers{};  ///< For even levels, odd levels, and the last merges.
  std::size_t delays = 0;
};

// Between the largest boxes that it has several of, so that as little as may be is merged twice.
std::optional<std::array<Part, 2>> halves_in_space(const Part& part) {
  for (const Merge& merge : part.slab->merges) {
    const VoxelBox boxes = part.boxes(merge.level.size);
    const int axis = std::ranges::max(std::array{2, 1, 0}, {}, [&](int each) { return boxes.counts[each]; });
    if (boxes.counts[axis] == 1) continue;
    std::array halves{part, part};
    const int cut = (boxes.first[axis] + boxes.counts[axis] / 2) * merge.level.size[axis];
    halves[0].voxels.counts[axis] = cut - part.voxels.first[axis];
    halves[1].voxels.first[axis] = cut;
    halves[1].voxels.counts[axis] -= halves[0].voxels.counts[axis];
    return halves;
  }
  return std::nullopt;
}

std::array<Part, 2> halves_in_time(const Part& part, int block) {
  std::array halves{part, part};
  halves[0].frames = round_up(part.frames / 2, block);
  halves[1].first_frame += halves[0].frames;
  halves[1].frames -= halves[0].frames;
  return halves;
}

// Halves of every part need half of each buffer. But a part that would then repeat its first merge stays
// whole while it has company.
void cut_to_fit(const std::vector<Part>& batch, glm::ivec3 counts, const PartLimits& limits,
                std::vector<std::vector<Part>>& batches) {
  const Usage usage(batch, counts);
  const bool has_room = usage.has_room_for_samples(limits);
  if (has_room && usage.delays <= limits.delays) return batches.push_back(batch);

  std::array<std::vector<Part>, 2> sides;
  for (const Part& part : batch) {
    const std::vector<Merge>& merges = part.slab->merges;
    std::optional<std::array<Part, 2>> halves;
    if (!has_room && !merges.empty() && part.frames > limits.frame_block) {
      halves = halves_in_time(part, limits.frame_block);
    } else if (batch.size() == 1 || (!merges.empty() && part.boxes(merges.front().level.size).voxels() > 1)) {
      halves = halves_in_space(part);
    }
    const auto load = [&](const std::vector<Part>& side) {
      return std::pair(Usage(side, counts).samples(), side.size());
    };
    const std::size_t lighter = load(sides[1]) < load(sides[0]) ? 1 : 0;
    sides.at(lighter).push_back(halves ? halves->front() : part);
    if (halves) sides.at(1 - lighter).push_back(halves->back());
  }
  if (sides[1].empty()) return batches.push_back(batch);
  for (const std::vector<Part>& side : sides) cut_to_fit(side, counts, limits, batches);
}

}  // namespace

VoxelBox Part::boxes(glm::ivec3 size) const {
  const glm::ivec3 first = voxels.first / size;
  return {first, box_counts(voxels.first + voxels.counts, size) - first};
}

int box_delays(glm::ivec3 counts) {
  return round_up(counts[transmits], column_block) + counts[lines] * round_up(counts[columns], column_block);
}

std::size_t box_samples(const Level& level) { return VoxelBox{{}, level.counts}.voxels() * level.window; }

std::vector<std::vector<Part>> batches_of(const Design& design, const VoxelBox& region, int frames,
                                          const PartLimits& limits) {
  std::vector<Part> parts;
  for (const Slab& slab : design.slabs) {
    const glm::ivec3 first = glm::max(region.first - slab.voxels.first, 0);
    const glm::ivec3 end = glm::min(region.first + region.counts - slab.voxels.first, slab.voxels.counts);
    if (glm::all(glm::lessThan(first, end))) parts.push_back({&slab, {first, end - first}, 0, frames});
  }
  std::vector<std::vector<Part>> batches;
  cut_to_fit(parts, design.aperture.counts(), limits, batches);
  return batches;
}

}  // namespace glbeam::factorized
