#include "core/render/targets.hpp"

#include <algorithm>
#include <cmath>

#include "core/render/grid_frame.hpp"
#include "core/render/sector_frame.hpp"

namespace glbeam::render {
namespace {

/// For each index one of x, y and z, all different and together as near to the grid's directions as can be.
std::array<int, 3> axes_of_indices(const Grid& grid) {
  std::array<int, 3> order{0, 1, 2};
  std::array<int, 3> best = order;
  double best_match = 0;
  do {
    double match = 0;
    for (int index = 0; index < grid.dimensions(); ++index) {
      match += std::abs(glm::normalize(grid.edges[index])[order[index]]);
    }
    if (match > best_match) {
      best_match = match;
      best = order;
    }
  } while (std::next_permutation(order.begin(), order.end()));
  return best;
}

Target target_from(const TargetFit& fit, const Grid& grid) {
  const Vec3 place = Vec3(grid.box().index(fit.voxel)) + Vec3(fit.shift);
  Target target{.position = position_between(grid, place),
                .level_db = fit.log2_amplitude * decibels_per_octave};
  // An angle's width is that of its arc through the target.
  const Vec3 offset = target.position - grid.apex.value_or(Vec3(0));
  const Vec3 metres = grid.apex ? Vec3(std::hypot(offset.x, offset.z), glm::length(offset), 1) : Vec3(1);
  const std::array<int, 3> axes = axes_of_indices(grid);
  for (int index = 0; index < 3; ++index) {
    if (fit.widths[index] > 0)
      target.widths[axes[index]] = fit.widths[index] * glm::length(grid.step(index) * metres);
  }
  return target;
}

}  // namespace

std::vector<Target> TargetFinder::find(const Envelope& envelope, int count) {
  const std::size_t voxels = envelope.grid().voxels();
  const std::size_t room =
      std::min(Sorter::greatest_capacity, device_.limits.storage_block_bytes / sizeof(glm::uvec2));
  const std::size_t keep = std::min({static_cast<std::size_t>(std::max(count, 0)), voxels, room / 4});
  if (keep == 0) return {};
  // A range of voxels joins the best so far, so the list cannot overflow even if every voxel is a maximum.
  const std::size_t per_pass = std::min(voxels, room - keep);
  if (!sorter_ || sorter_->capacity() < per_pass + keep) sorter_.emplace(device_, per_pass + keep);

  sorter_->count().clear();
  envelope.texture().bind_sampler(FindMaximaShader::envelope_binding);
  for (std::size_t first = 0; first < voxels; first += per_pass) {
    const std::size_t range = std::min(per_pass, voxels - first);
    sorter_->items().bind(FindMaximaShader::items_binding);
    sorter_->count().bind(FindMaximaShader::item_count_binding);
    device_.run(
        FindMaximaShader{envelope.layout()},
        {.counts = envelope.counts(), .first = static_cast<int>(first), .count = static_cast<int>(range)},
        {groups_for(range, envelope_lanes), 1, 1});
    sorter_->sort(static_cast<unsigned>(keep));
  }

  const gl::Buffer fits("target fits", keep * sizeof(TargetFit));
  envelope.texture().bind_sampler(FitTargetsShader::envelope_binding);
  sorter_->items().bind(FitTargetsShader::items_binding);
  sorter_->count().bind(FitTargetsShader::item_count_binding);
  fits.view().bind(FitTargetsShader::fits_binding);
  device_.run(FitTargetsShader{envelope.layout()}, {.counts = envelope.counts()},
              {groups_for(keep, maxima_lanes), 1, 1});

  const unsigned found = sorter_->count().read<unsigned>().front();
  if (found == 0) return {};
  std::vector<Target> targets;
  for (const TargetFit& fit : fits.view().part(0, found * sizeof(TargetFit)).read<TargetFit>()) {
    targets.push_back(target_from(fit, envelope.grid()));
  }
  // The fit raises a peak that lies between voxels, sometimes past its neighbour in the table.
  std::stable_sort(targets.begin(), targets.end(),
                   [](const Target& a, const Target& b) { return a.level_db > b.level_db; });
  return targets;
}

}  // namespace glbeam::render
