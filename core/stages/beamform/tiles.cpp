#include "core/stages/beamform/tiles.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "core/model/arithmetic.hpp"
#include "core/stages/beamform/records.hpp"
#include "core/stages/front_end/frame_checker.hpp"
#include "core/stages/front_end/plan.hpp"
#include "core/stages/medium/plan.hpp"

namespace glbeam {

Grid squeezed(const Grid& grid) {
  std::array order{0, 1, 2};
  std::stable_partition(order.begin(), order.end(), [&](int index) { return grid.counts[index] > 1; });
  return grid.transposed({order[0], order[1], order[2]});
}

std::vector<TileRange> tile_ranges(const Plan& plan, const PartialSum& sum, const DeviceLimits& limits) {
  const glm::ivec3 counts = sum.uniforms.grid_counts;
  const glm::ivec3 size(sum.shader.tile_x, sum.shader.tile_y, 1);
  const glm::ivec3 tiles = (counts + size - 1) / size;
  const int total = tiles.x * tiles.y * tiles.z;
  const auto voxel_of = [&](int tile, const glm::ivec3& within) {
    const glm::ivec3 corner =
        glm::ivec3(tile % tiles.x, tile / tiles.x % tiles.y, tile / (tiles.x * tiles.y)) * size;
    const glm::ivec3 index = glm::min(corner + within, counts - 1);
    return (static_cast<std::size_t>(index.z) * counts.y + index.y) * counts.x + index.x;
  };

  const double tile_terms = sum.terms_per_voxel * size.x * size.y * size.z;
  const int most = static_cast<int>(
      std::clamp(static_cast<double>(limits.submission_terms) / tile_terms, 1.0, double{most_groups}));
  const int share = even_share(total, most);
  const std::size_t most_voxels = limits.storage_block_bytes / bound_voxel_bytes(sum.shader);

  std::vector<TileRange> ranges;
  for (int first = 0; first < total; first += ranges.back().count) {
    TileRange range{first, std::min(share, total - first),
                    voxel_of(first, {0, 0, 0}) / aligned_floats * aligned_floats};
    while (true) {
      range.voxels = voxel_of(first + range.count - 1, size - 1) + 1 - range.first_voxel +
                     (plan.frames - 1) * plan.image_stride;
      if (range.voxels <= most_voxels || range.count == 1) break;
      range.count /= 2;
    }
    range.terms = tile_terms * range.count;
    ranges.push_back(range);
  }
  return ranges;
}

void add_sum_passes(const PartialSum& sum, const SumBuffers& buffers, const DeviceLimits& limits,
                    Plan& plan) {
  const std::size_t values = std::max(sum.shader.delayed_channels, 1);
  const glm::ivec3 counts = sum.uniforms.grid_counts;
  for (const TileRange& range : tile_ranges(plan, sum, limits)) {
    // A buffer that the variant does not use is bound all the same.
    const auto voxels_of = [&](const std::optional<BufferRange>& buffer, std::size_t bytes,
                               std::size_t count) {
      return buffer ? buffer->part(range.first_voxel * bytes, count * bytes) : image_levels;
    };
    const std::size_t points = std::min(range.voxels, VoxelBox{{}, counts}.voxels() - range.first_voxel);
    BeamformShader::Uniforms uniforms = sum.uniforms;
    uniforms.first_tile = range.first;
    uniforms.first_voxel = static_cast<int>(range.first_voxel);
    Pass pass = Pass::of(
        "beamform", sum.shader, uniforms, {range.count, sum.batches, 1},
        {{BeamformShader::traces_binding, packed_traces},
         {BeamformShader::transmits_binding, transmit_records},
         {BeamformShader::receivers_binding, receiver_records},
         {BeamformShader::firings_binding, firing_records},
         {BeamformShader::peaks_binding, frame_peaks},
         {BeamformShader::marks_binding, image_levels},
         {BeamformShader::voxels_binding,
          voxels_of(buffers.voxels, values * sizeof(glm::vec2), range.voxels)},
         {BeamformShader::carried_binding, voxels_of(buffers.carried, sizeof(glm::vec4), range.voxels)},
         {BeamformShader::points_binding, voxels_of(buffers.points, sizeof(glm::vec4), points)},
         {BeamformShader::channel_weights_binding,
          voxels_of(buffers.weights, values * sizeof(float), range.voxels)}},
        range.terms);
    bind_travel_times(pass, sum.shader, image_levels);
    if (sum.shader.pointers) pass.uniforms.emplace_back("traces_address", AddressOf{packed_traces.buffer});
    pass.overlaps_previous = range.first > 0;
    plan.graph.steps.emplace_back(std::move(pass));
  }
}

}  // namespace glbeam
