#include "core/stages/beamform/kernel_choice.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/schemes/receiver_list.hpp"
#include "core/stages/beamform/shapes.hpp"
#include "core/stages/medium/plan.hpp"

namespace glbeam {
namespace {

constexpr int receiver_block = 8;

// Other GPUs than NVIDIA's keep half as many terms in registers; see docs/gpus.md.
int block_for(const DeviceLimits& limits, int tuned) { return limits.few_registers ? tuned / 2 : tuned; }

constexpr int team_size = 8;

// The ensemble kernel's other form; see shaders/beamform/teams.glsl. It waits for each load, which pays only
// where many voxels read the same samples. A software renderer's barriers are slow.
bool works_in_teams(const PlanRequest& request) {
  return !request.format.half_storage && request.frames >= 3 * team_size &&
         request.recipe.grid.dimensions() == 3 && !request.limits.software;
}

// As even as may be, and no more than keeps 128 bytes of entries in registers, or 64 for a member of a team.
int ensemble_block(const PlanRequest& request) {
  if (works_in_teams(request)) {
    const int most = team_size * block_for(request.limits, 64 / request.format.entry_bytes);
    return round_up(even_share(request.frames, most), team_size);
  }
  const int most = block_for(request.limits, 128 / request.format.entry_bytes);
  return round_up(even_share(request.frames, most), 2);
}

// The relative time of one invocation, as measured, or nothing if the kernel cannot do the group.
std::optional<double> invocation_cost(Kernel kernel, const Group& group, const PlanRequest& request) {
  const auto transmits = static_cast<double>(group.transmits.size());
  const auto padded = [](std::size_t count) {
    return static_cast<double>(round_up<std::size_t>(count, receiver_block));
  };
  if (kernel == Kernel::transmits) return padded(group.receivers.size()) * (80 + 15 * transmits);
  if (request.recipe.beamformer != Beamformer::das || request.channels) return std::nullopt;

  if (kernel == Kernel::ensemble) {
    // The others skip whole blocks of receivers outside the aperture; this one finds the path to each.
    const double waste = std::clamp(0.75 + 0.5 * request.recipe.f_number, 1.0, 1.65);
    return static_cast<double>(group.receivers.size()) * transmits * (100 + 3 * ensemble_block(request)) *
           waste;
  }
  // These two round paths otherwise than the adjoint does, and with nearest that picks other samples.
  if (!request.kernel && request.recipe.interpolation == Interpolation::nearest &&
      !request.format.half_storage)
    return std::nullopt;
  if (group.edges) return std::nullopt;
  if (kernel == Kernel::pairs) {
    if (!find_reciprocity(group, request.recipe)) return std::nullopt;
    return padded(group.transmits.size()) * (80 + 21 * (transmits + receiver_block) / 2);
  }
  if (request.recipe.refraction) return std::nullopt;
  const std::optional<Lattice> lattice = find_lattice(group.receivers);
  if (!lattice) return std::nullopt;
  return padded(lattice->columns.size()) * (45 + 23 * static_cast<double>(lattice->lines.size())) * transmits;
}

// The ensemble kernel has few, long invocations, which on a small grid leave much of a large GPU idle.
double paid_invocations(Kernel kernel, const PlanRequest& request) {
  const int batches =
      kernel == Kernel::ensemble ? divide_up(request.frames, ensemble_block(request)) : request.frames;
  return static_cast<double>(
      std::max(request.recipe.grid.voxels() * batches, request.limits.running_invocations));
}

Kernel cheapest_kernel(const PlanRequest& request, const std::vector<Group>& groups) {
  std::optional<Kernel> best;
  double least = HUGE_VAL;
  for (const Kernel kernel : {Kernel::transmits, Kernel::pairs, Kernel::lattice, Kernel::ensemble}) {
    if (request.kernel.value_or(kernel) != kernel) continue;
    double cost = 0;
    for (const Group& group : groups) cost += invocation_cost(kernel, group, request).value_or(HUGE_VAL);
    cost *= paid_invocations(kernel, request);
    if (cost < least) best = kernel;
    least = std::min(least, cost);
  }
  if (!best) throw std::logic_error("the kernel that was asked for cannot do this work");
  return *best;
}

bool fills_double_blocks(const Group& group) {
  return divide_up<std::size_t>(find_lattice(group.receivers).value().columns.size(), receiver_block) % 2 ==
         0;
}

// Each size is the best of a sweep on an H100; see docs/performance.md.
void choose_shape(const PlanRequest& request, const std::vector<Group>& groups, BeamformShader& shader) {
  const int entry_bytes = request.format.entry_bytes;
  const int dimensions = request.recipe.grid.dimensions();
  glm::ivec2 tile(8, 8);
  shader.block = block_for(request.limits, entry_bytes > 16 ? receiver_block / 2 : receiver_block);
  shader.flush = 16;
  shader.interleave = shader.team = 1;
  shader.pointers = shader.half_arithmetic;
  switch (shader.kernel) {
    case Kernel::transmits:
      tile = {8, 16};
      break;
    case Kernel::pairs:
      shader.flush = 32;
      // Loads of 16 bytes are the most efficient; wider entries would make neighbours' loads conflict.
      shader.interleave = entry_bytes == 8 ? 2 : 1;
      if (entry_bytes > 8) tile = {16, 16};
      break;
    case Kernel::lattice:
      shader.flush = 64;  // It sums each line apart, so few terms meet in one sum.
      shader.slow_carrier = shader.half_arithmetic && std::abs(request.format.cycles_per_entry()) <= 0.501;
      if (shader.slow_carrier && entry_bytes == 8 && fills_double_blocks(groups.front())) shader.block *= 2;
      tile = {8, 16};
      break;
    case Kernel::ensemble:
      shader.block = ensemble_block(request);
      shader.interleave = entry_bytes == 8 ? 2 : 1;
      if (dimensions == 3) tile = {8, 32};
      shader.pointers = request.limits.half_arithmetic;
      if (works_in_teams(request)) {
        shader.team = shader.interleave = team_size;
        shader.flush = 4;
        tile = {team_size, 8};
      }
      break;
  }
  shader.tile_x = dimensions < 2 ? 64 : tile.x;
  shader.tile_y = dimensions < 2 ? 1 : tile.y;
}

// 96 bytes an invocation leave room for 512 on a multiprocessor, so that each may have 128 registers. The
// lightest kernel needs only 96 registers.
int reserved_words(const BeamformShader& shader, const DeviceLimits& limits) {
  if (!limits.spills_to_shared_memory) return 0;
  const bool light = shader.kernel == Kernel::pairs && shader.interleave == 2 && shader.half_arithmetic;
  const std::size_t bytes = (light ? 64UL : 96UL) * shader.tile_x * shader.tile_y;
  const std::size_t used = shader.variant().shared_bytes;
  return static_cast<int>((std::max(std::min(bytes, limits.shared_bytes), used) - used) / 4);
}

}  // namespace

BeamformShader choose_kernel(const PlanRequest& request, const std::vector<Group>& groups) {
  const Recipe& recipe = request.recipe;
  BeamformShader shader{.kernel = cheapest_kernel(request, groups),
                        .transmit_apodization = recipe.transmit_apodization,
                        .window = recipe.window,
                        .fit_window = groups.front().edges.has_value(),
                        .grid_kind = recipe.grid.kind(),
                        .delayed_channels = request.channels ? request.channels->receivers->size() : 0,
                        .beamformer = request.channels ? Beamformer::das : recipe.beamformer,
                        .interpolation = recipe.interpolation,
                        .half_storage = request.format.half_storage,
                        .half_arithmetic = request.format.half_storage && request.limits.half_arithmetic,
                        .row_entries = request.format.row_entries};
  choose_shape(request, groups, shader);
  shader.reserve = reserved_words(shader, request.limits);
  return in_medium(shader, recipe);
}

}  // namespace glbeam
