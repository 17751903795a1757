#include "core/plan/kernel_choice.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/plan/shapes.hpp"
#include "core/plan/tiles.hpp"

namespace glbeam {
namespace {

constexpr int receiver_block = 8;
constexpr int most_ensemble_block = 24;

int ensemble_block(int frames) {
  return round_up(divide_up(frames, divide_up(frames, most_ensemble_block)), 2);
}

// About how many instructions a voxel of one frame takes, or nothing if the kernel cannot do the group.
std::optional<double> kernel_cost(Kernel kernel, const Group& group, const PlanRequest& request) {
  const auto transmits = static_cast<double>(group.transmits.size());
  const auto padded = [](std::size_t count) {
    return static_cast<double>(round_up<std::size_t>(count, receiver_block));
  };
  if (kernel == Kernel::transmits) return padded(group.receivers.size()) * (40 + 13 * transmits);
  if (request.recipe.beamformer != Beamformer::das) return std::nullopt;

  if (kernel == Kernel::ensemble) {
    const int block = ensemble_block(request.frames);
    return static_cast<double>(group.receivers.size()) * transmits * (45 + 4 * block) *
           divide_up(request.frames, block) / request.frames;
  }
  if (kernel == Kernel::pairs) {
    if (!find_reciprocity(group, request.recipe)) return std::nullopt;
    return padded(group.transmits.size()) * (40 + 18 * (transmits + receiver_block) / 2);
  }
  const std::optional<Lattice> lattice = find_lattice(group.receivers);
  if (!lattice) return std::nullopt;
  return padded(lattice->columns.size()) * (5 + 26 * static_cast<double>(lattice->lines.size())) * transmits;
}

Kernel cheapest_kernel(const PlanRequest& request, const std::vector<Group>& groups) {
  std::optional<Kernel> best;
  double least = HUGE_VAL;
  for (const Kernel kernel : {Kernel::transmits, Kernel::pairs, Kernel::lattice, Kernel::ensemble}) {
    if (request.choices.kernel.value_or(kernel) != kernel) continue;
    double cost = 0;
    for (const Group& group : groups) cost += kernel_cost(kernel, group, request).value_or(HUGE_VAL);
    if (cost < least) best = kernel;
    least = std::min(least, cost);
  }
  if (!best) throw std::logic_error("the kernel that was asked for cannot do this work");
  return *best;
}

// A warp's 32 voxels should lie close together, so that they read few cache lines of a trace.
glm::ivec3 choose_tile(const PlanRequest& request) {
  if (request.choices.tile.x != 0) return request.choices.tile;
  const Grid grid = squeezed(request.recipe.grid);
  if (grid.dimensions() < 2) return {64, 1, 1};
  return {16, 16, 1};
}

}  // namespace

BeamformShader choose_kernel(const PlanRequest& request, const std::vector<Group>& groups) {
  const Recipe& recipe = request.recipe;
  const PlanChoices& choices = request.choices;
  const glm::ivec3 tile = choose_tile(request);
  BeamformShader shader{.kernel = cheapest_kernel(request, groups),
                        .block = receiver_block,
                        .flush = 16,
                        .tile_x = tile.x,
                        .tile_y = tile.y,
                        .tile_z = tile.z,
                        .transmit_apodization = recipe.transmit_apodization,
                        .window = recipe.window,
                        .beamformer = recipe.beamformer,
                        .interpolation = recipe.interpolation,
                        .half_storage = request.format.half_storage,
                        .half_arithmetic = request.format.half_storage && request.limits.half_arithmetic,
                        .interleave = 1,
                        .row_entries = request.format.row_entries};
  if (shader.kernel == Kernel::pairs) shader.interleave = 2;
  if (shader.kernel == Kernel::lattice) shader.flush = 32;
  if (shader.kernel == Kernel::ensemble) {
    shader.block = ensemble_block(request.frames);
    shader.interleave = request.format.entry_bytes == 8 ? 2 : 1;
  }
  if (choices.block != 0) shader.block = choices.block;
  shader.reserve = choices.reserve;
  if (choices.flush != 0) shader.flush = choices.flush;
  return shader;
}

}  // namespace glbeam
