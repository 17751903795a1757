#include "core/stages/ulm/track_map.hpp"

#include <algorithm>

namespace glbeam {
namespace {

struct Motion {
  glm::vec3 index;
  glm::vec3 per_frame;
};

/// From the straight line through the `window` points round that one. At the ends the window stays within the
/// track, so that they are smoothed too.
Motion smoothed_motion(const std::vector<glm::vec3>& indices, int point, int window) {
  const int length = static_cast<int>(indices.size());
  window = std::min(window, length);
  const int first = std::clamp(point - window / 2, 0, length - window);
  const auto count = static_cast<float>(window);
  const float middle = (count - 1) / 2;
  glm::vec3 sum(0);
  glm::vec3 moment(0);
  for (int other = 0; other < window; ++other) {
    const glm::vec3 offset = indices[first + other] - indices[point];
    sum += offset;
    moment += offset * (static_cast<float>(other) - middle);
  }
  const glm::vec3 slope = moment * (12 / (count * (count * count - 1)));
  return {indices[point] + sum / count + slope * (static_cast<float>(point - first) - middle), slope};
}

}  // namespace

TrackMap::TrackMap(const Tracking& tracking)
    : tracking_(tracking), linker_(tracking), cells_(VoxelBox{.counts = tracking.map_counts()}.voxels()) {}

void TrackMap::add(std::span<const Spot> spots) {
  linker_.add(spots, [&](const Track& track) {
    draw(track, nullptr);
    ++ended_;
  });
}

void TrackMap::draw(const Track& track, Changes* before) {
  const VoxelBox map{.counts = tracking_.map_counts()};
  const glm::vec3 ends(map.counts);
  const glm::mat3 steps(tracking_.steps);
  ++drawn_;
  const auto mark = [&](const glm::vec3& at, float step) {
    if (std::min({at.x, at.y, at.z}) < 0 || at.x >= ends.x || at.y >= ends.y || at.z >= ends.z) return;
    const std::size_t voxel = map.voxel(glm::ivec3(at));
    Cell& cell = cells_[voxel];
    if (cell.latest == drawn_) return;
    if (before != nullptr) before->emplace_back(voxel, cell);
    cell = {cell.tracks + 1, cell.steps + step, drawn_};
  };

  glm::vec3 from(0);
  for (int point = 0; point < static_cast<int>(track.indices.size()); ++point) {
    const Motion motion = smoothed_motion(track.indices, point, tracking_.smoothing);
    // Counted from the first cell's corner.
    const glm::vec3 to = motion.index * static_cast<float>(tracking_.scale) + 0.5F;
    const glm::vec3 way = point == 0 ? glm::vec3(0) : to - from;
    const float step = glm::length(steps * motion.per_frame);
    // Less than a cell at a time, so that the line has no holes.
    const int marks = static_cast<int>(std::max({std::abs(way.x), std::abs(way.y), std::abs(way.z)})) + 1;
    const glm::vec3 stride = way / static_cast<float>(marks);
    for (int left = marks - 1; left >= 0; --left) mark(to - stride * static_cast<float>(left), step);
    from = to;
  }
}

std::vector<float> TrackMap::values(UlmMap map, double frame_rate) {
  // Open tracks will yet change, so they are drawn only for now.
  Changes before;
  linker_.visit_open([&](const Track& track) { draw(track, &before); });
  std::vector<float> values(cells_.size());
  std::ranges::transform(
      cells_, values.begin(), [&, rate = static_cast<float>(frame_rate)](const Cell& cell) {
        const auto tracks = static_cast<float>(cell.tracks);
        return map == UlmMap::density ? tracks : cell.steps * rate / std::max(tracks, 1.0F);
      });
  for (auto change = before.rbegin(); change != before.rend(); ++change)
    cells_[change->first] = change->second;
  return values;
}

std::size_t TrackMap::track_count() const {
  std::size_t count = ended_;
  linker_.visit_open([&](const Track& /*track*/) { ++count; });
  return count;
}

}  // namespace glbeam
