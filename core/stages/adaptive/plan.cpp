#include "core/stages/adaptive/plan.hpp"

#include <algorithm>
#include <climits>

#include "core/model/error.hpp"
#include "core/schemes/receiver_list.hpp"
#include "core/stages/adaptive/reference.hpp"
#include "core/stages/front_end/frame_checker.hpp"
#include "core/stages/front_end/pack.hpp"
#include "generated/adaptive.hpp"

namespace glbeam {
namespace {

struct VoxelWork {
  double products = 0;
  double iterations = 0;  ///< Of the busiest invocation's loops.
};

VoxelWork voxel_work(const Recipe& recipe, int receivers) {
  const Adaptive& adaptive = recipe.adaptive;
  const double depths = 2 * adaptive.depth_reach + 1;
  const auto rounds = [](int count) { return divide_up(count, adaptive_lanes) + 1.0; };
  if (recipe.beamformer == Beamformer::gcf) {
    const double frequencies = adaptive.gcf_cutoff + 2;
    return {4.0 * receivers * frequencies, (rounds(receivers) + 16) * frequencies};
  }
  if (recipe.beamformer == Beamformer::mv) {
    const int length = subarray_length(adaptive, receivers);
    double solving = 0;
    for (int column = 0; column < length; ++column)
      solving += (column + 2) * divide_up(length + 2 - column, adaptive_lanes);
    return {depths * length * receivers + std::pow(length, 3) / 6,
            (depths + 2) * rounds(length) * (receivers + 2) + solving};
  }
  const double lags = lag_count(recipe, receivers) + 4;
  return {depths * lags * receivers, depths * lags * rounds(receivers)};
}

void add_adaptive_passes(const PlanRequest& request, const ChannelTile& tile, const AdaptiveShader& shader,
                         glm::ivec2 lengths, Graph& graph) {
  const Recipe& recipe = request.recipe;
  const Adaptive& adaptive = recipe.adaptive;
  const DeviceLimits& limits = request.limits;
  const int receivers = shader.receivers;
  const VoxelWork work = voxel_work(recipe, receivers);
  if (shader.variant().shared_bytes > limits.shared_bytes ||
      work.iterations > 0.9 * static_cast<double>(limits.loop_iterations)) {
    throw InputError(
        "on this device the {} beamformer cannot take {} receivers at {} depths; lower {}",
        name_of(recipe.beamformer), receivers, 2 * adaptive.depth_reach + 1,
        recipe.beamformer == Beamformer::mv ? "subarray or depth_averaging" : "max_lag or depth_averaging");
  }

  double most = std::min(static_cast<double>(limits.submission_terms) / work.products, double{most_groups});
  const std::size_t matrix_bytes = shader.shared_matrix ? 0 : shader.matrix_entries * sizeof(glm::vec2);
  if (matrix_bytes > 0) {
    const std::size_t room =
        std::min({limits.storage_block_bytes, limits.memory_bytes / 8, std::size_t{256} << 20});
    most = std::min(most, static_cast<double>(room) / static_cast<double>(matrix_bytes));
  }
  const std::size_t voxel_bytes = is_coherence(recipe.beamformer) ? sizeof(float) : sizeof(glm::vec2);
  for (const TileRun& run : tile_runs(tile, voxel_bytes, most)) {
    const BufferRange matrices =
        graph.reserve("covariance matrices", std::max(run.count * matrix_bytes, sizeof(glm::vec4)));
    Pass pass = Pass::of(std::string(name_of(recipe.beamformer)), shader,
                         {.tile_first = tile.voxels.first,
                          .tile_counts = tile.voxels.counts,
                          .box_counts = tile.box.box().counts,
                          .first_voxel = run.first,
                          .first_output = run.first_output,
                          .depth_index = adaptive.depth_index,
                          .depth_reach = adaptive.depth_reach,
                          .gain_exponent = gain_exponent(recipe),
                          .subarray = static_cast<float>(adaptive.subarray),
                          .lengths = lengths,
                          .loading = static_cast<float>(adaptive.loading),
                          .max_lag = static_cast<float>(adaptive.max_lag),
                          .gcf_cutoff = adaptive.gcf_cutoff},
                         {run.count, 1, 1},
                         {{AdaptiveShader::channels_binding, delayed_values},
                          {AdaptiveShader::weights_binding, delayed_weights},
                          {AdaptiveShader::peaks_binding, frame_peaks},
                          {AdaptiveShader::image_binding, run.image},
                          {AdaptiveShader::matrices_binding, matrices}},
                         run.count * work.products);
    pass.overlaps_previous = (run.first > 0 || lengths.x >= 0) && matrix_bytes == 0;
    graph.steps.emplace_back(std::move(pass));
  }
}

}  // namespace

void plan_adaptive(const PlanRequest& request, const ChannelTile& tile, Graph& graph) {
  const Recipe& recipe = request.recipe;
  AdaptiveShader shader{recipe.beamformer, request.channels.value().receivers->size()};
  if (recipe.beamformer != Beamformer::mv) return add_adaptive_passes(request, tile, shader, {-1, 0}, graph);

  // The matrix's size limits how many voxels run at once, so those with small apertures get passes of their
  // own.
  const int longest = subarray_length(recipe.adaptive, shader.receivers);
  const bool sorts = recipe.f_number > 0 && !request.limits.software;
  constexpr int classes = 4;
  for (int shorter = -1, part = sorts ? 2 : classes; shorter < longest; ++part) {
    // In steps, so that dragging the length seldom compiles.
    const int length = round_up(divide_up(longest * part, classes), 8);
    if (length == shorter) continue;
    shader.matrix_entries = length * (length + 5) / 2;
    shader.shared_matrix = true;
    shader.shared_matrix = shader.variant().shared_bytes <= request.limits.shared_bytes;
    add_adaptive_passes(request, tile, shader, {shorter, length >= longest ? INT_MAX : length}, graph);
    shorter = length;
  }
}

}  // namespace glbeam
