#include "core/stages/channels/plan.hpp"

#include <algorithm>

#include "core/model/error.hpp"
#include "core/schemes/receiver_list.hpp"
#include "core/stages/adaptive/plan.hpp"
#include "core/stages/beamform/partial_sums.hpp"
#include "core/stages/beamform/shapes.hpp"
#include "core/stages/beamform/tiles.hpp"
#include "core/stages/front_end/plan.hpp"
#include "core/stages/user/channels.hpp"

namespace glbeam {
namespace {

constexpr std::size_t channel_bytes = sizeof(glm::vec2) + sizeof(float);

std::vector<ChannelTile> cut_into_tiles(const PlanRequest& request, const Grid& image) {
  const ChannelRequest& channels = request.channels.value();
  const Grid& grid = request.recipe.grid;
  const std::size_t most = most_tile_voxels(channels.receivers->size(), request.limits);
  for (std::size_t own = channels.kept ? image.voxels() : most; own > 0; own = own * 3 / 4) {
    std::vector<ChannelTile> tiles;
    std::size_t done = 0;
    for (VoxelBox slab : cut_into_slabs(image, own)) {
      slab.first += channels.wanted.first;
      const VoxelBox box = widened(slab, channels.depth_index, channels.depth_reach, grid.box());
      if (box.voxels() > most && !channels.kept) break;
      tiles.push_back({{slab.first - box.first, slab.counts}, grid.part(box), done});
      done += slab.voxels();
    }
    if (done == image.voxels()) return tiles;
  }
  throw InputError("{} delayed channels at {} depths do not fit the GPU's memory", channels.receivers->size(),
                   2 * channels.depth_reach + 1);
}

}  // namespace

std::vector<TileRun> tile_runs(const ChannelTile& tile, std::size_t voxel_bytes, double most_voxels) {
  const auto voxels = static_cast<int>(tile.voxels.voxels());
  const int share = even_share(voxels, static_cast<int>(std::clamp(most_voxels, 1.0, 1e6)));
  std::vector<TileRun> runs;
  for (int first = 0; first < voxels; first += share) {
    const int count = std::min(share, voxels - first);
    const std::size_t skipped = (tile.first_output + first) % aligned_floats;
    runs.push_back({first, count,
                    beamformed_images.part((tile.first_output + first - skipped) * voxel_bytes,
                                           (skipped + count) * voxel_bytes),
                    static_cast<int>(skipped)});
  }
  return runs;
}

VoxelBox widened(VoxelBox box, int index, int reach, const VoxelBox& all) {
  const int end = std::min(box.first[index] + box.counts[index] + reach, all.counts[index]);
  box.first[index] = std::max(box.first[index] - reach, 0);
  box.counts[index] = end - box.first[index];
  return box;
}

std::size_t most_tile_voxels(int receivers, const DeviceLimits& limits) {
  const std::size_t channels = std::min({limits.storage_block_bytes / sizeof(glm::vec2),
                                         limits.memory_bytes / 4 / channel_bytes, std::size_t{64} << 20});
  return std::max<std::size_t>(channels / receivers, 1);
}

void plan_delayed_channels(const PlanRequest& request, const std::vector<Chunk>& chunks, Plan& plan,
                           Records& records, Steps& first_steps) {
  Graph& graph = plan.graph;
  std::vector<std::pair<Steps, std::vector<PartialSum>>> planned;
  for (const Chunk& chunk : chunks) {
    std::vector<PartialSum> sums;
    const WantedRows rows = plan_partial_sums(
        request, heard_on(request.recipe.groups, chunk.channels.front(), chunk.channels.back()), 0, sums,
        records);
    plan_front_end(request, chunk.channels, rows, graph, first_steps);
    plan.sums.insert(plan.sums.end(), sums.begin(), sums.end());
    planned.emplace_back(std::exchange(graph.steps, {}), std::move(sums));
  }

  const ChannelRequest& channels = request.channels.value();
  for (const ChannelTile& tile : cut_into_tiles(request, plan.grid)) {
    const std::size_t count = tile.box.voxels() * channels.receivers->size();
    SumBuffers buffers{.voxels = graph.reserve(delayed_values.buffer, count * sizeof(glm::vec2)),
                       .weights = graph.reserve(delayed_weights.buffer, count * sizeof(float))};
    if (tile.box.points) buffers.points = add_points(tile.box, graph);
    for (auto& [front_end, sums] : planned) {
      // One chunk's packed traces stay from tile to tile.
      if (tile.first_output == 0 || planned.size() > 1)
        graph.steps.insert(graph.steps.end(), front_end.begin(), front_end.end());
      for (PartialSum& sum : sums) {
        set_grid(sum.uniforms, squeezed(tile.box), request.format);
        add_sum_passes(sum, buffers, request.limits, plan);
      }
    }
    if (channels.stage) {
      plan_channel_stage(request, tile, graph);
    } else if (!channels.kept) {
      plan_adaptive(request, tile, graph);
    }
  }
}

}  // namespace glbeam
