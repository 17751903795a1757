#include "core/stages/factorized/slabs.hpp"

#include <algorithm>
#include <bit>
#include <future>

namespace glbeam::factorized {
namespace {

constexpr int thinnest_slab = 8;
constexpr std::size_t most_slabs = 24;

// Each is a power of two of voxels thick, and thin beside its distance from the probe.
std::vector<VoxelBox> slabs_by_depth(const Grid& grid, int axis, const Receiver& middle) {
  const double step = glm::dot(grid.step(axis), middle.normal);
  double start = glm::dot(grid.origin - middle.position, middle.normal);
  for (int index = 0; index < 3; ++index)
    start += index == axis ? 0 : glm::dot(grid.edges[index], middle.normal) / 2;

  const int count = grid.counts[axis];
  const int thinnest = std::max<int>(thinnest_slab, static_cast<int>(std::bit_ceil(count / most_slabs / 4)));
  std::vector<VoxelBox> slabs;
  for (int first = 0; first < count; first += slabs.back().counts[axis]) {
    const auto is_thin = [&](int thickness) {
      const double near = start + first * step;
      const double far = near + thickness * step;
      // Behind the probe, only what a convex one sees at its sides is left.
      if (std::max(near, far) <= 0) return true;
      return near * far > 0 && std::abs(far - near) <= 0.7 * std::min(near, far);
    };
    int thickness = thinnest;
    while (thickness < count - first && is_thin(2 * thickness)) thickness *= 2;
    VoxelBox& slab = slabs.emplace_back(grid.box());
    slab.first[axis] = first;
    slab.counts[axis] = slabs.size() == most_slabs ? count - first : std::min(thickness, count - first);
  }
  return slabs;
}

}  // namespace

std::vector<ScheduledSlab> scheduled_slabs(const Grid& grid, const Aperture& aperture, const Band& band,
                                           const KernelShape& shape) {
  // The index of the grid that leads farthest from the probe.
  const Receiver middle = aperture.receiver(aperture.counts() / 2);
  const int axis = std::ranges::max(std::array{0, 1, 2}, {}, [&](int index) {
    return std::abs(glm::dot(grid.edges[index], middle.normal));
  });
  const auto schedule = [&](const VoxelBox& voxels) {
    return std::async(std::launch::async, [&, voxels] {
      ScheduledSlab slab{{aperture, band, grid, voxels, axis}};
      slab.levels = choose_schedule(aperture, slab.survey, shape);
      slab.seconds = slab_cost(slab.levels, aperture, slab.survey, shape);
      return slab;
    });
  };

  // Each slab, and its halves.
  std::vector<std::vector<std::future<ScheduledSlab>>> choices;
  for (const VoxelBox& voxels : slabs_by_depth(grid, axis, middle)) {
    choices.emplace_back().push_back(schedule(voxels));
    if (voxels.counts[axis] <= thinnest_slab) continue;
    VoxelBox near = voxels;
    VoxelBox far = voxels;
    near.counts[axis] = static_cast<int>(std::bit_floor(voxels.counts[axis] - 1U));
    far.first[axis] += near.counts[axis];
    far.counts[axis] -= near.counts[axis];
    for (const VoxelBox& half : {near, far}) choices.back().push_back(schedule(half));
  }

  std::vector<ScheduledSlab> slabs;
  for (std::vector<std::future<ScheduledSlab>>& choice : choices) {
    std::vector<ScheduledSlab> tried;
    for (std::future<ScheduledSlab>& each : choice) tried.push_back(each.get());
    const bool halves = tried.size() > 1 && tried[1].seconds + tried[2].seconds < tried[0].seconds;
    slabs.insert(slabs.end(), tried.begin() + (halves ? 1 : 0), halves ? tried.end() : tried.begin() + 1);
  }
  return slabs;
}

}  // namespace glbeam::factorized
