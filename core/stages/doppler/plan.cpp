#include "core/stages/doppler/plan.hpp"

#include <algorithm>

#include "core/model/arithmetic.hpp"
#include "core/model/error.hpp"
#include "generated/doppler.hpp"

namespace glbeam {
namespace {

constexpr std::size_t complex_bytes = sizeof(glm::vec2);
constexpr std::size_t most_page_bytes = 32 << 20;
constexpr std::size_t least_run_voxels = 256;

/// The echo, power and velocity images, and each filter's vectors, duals and Gram matrix.
std::size_t ensemble_result_bytes(const Grid& grid, std::size_t frames, std::size_t gram_bytes,
                                  std::size_t filters) {
  return grid.voxels() * 2 * complex_bytes + filters * (2 * frames * frames * complex_bytes + gram_bytes);
}

/// The scratch buffer is about as large as a page, so a page is a small part of the memory.
int chosen_page_voxels(const Grid& grid, const DeviceLimits& limits, std::size_t frames,
                       std::size_t spare_bytes) {
  const std::size_t bytes = std::min({most_page_bytes, limits.storage_block_bytes / 2, spare_bytes / 8});
  const std::size_t within_submission =
      std::max(4 * limits.submission_terms / (frames * frames), least_run_voxels);
  const std::size_t most = std::min(bytes / (frames * complex_bytes), within_submission);
  const std::size_t whole = std::max<std::size_t>(most / aligned_voxels, 1) * aligned_voxels;
  return static_cast<int>(round_up<std::size_t>(even_share(grid.voxels(), whole), aligned_voxels));
}

}  // namespace

int EnsemblePlan::pages(const VoxelBox& slab) const {
  return static_cast<int>(divide_up<std::size_t>(slab.voxels(), page_voxels));
}

std::size_t EnsemblePlan::page_bytes() const { return complex_bytes * layers * rows * page_voxels; }

std::size_t EnsemblePlan::scratch_bytes() const {
  return complex_bytes * filters() * frames *
         std::max(page_voxels, divide_up(page_voxels, run_voxels) * frames);
}

std::size_t EnsemblePlan::bytes() const {
  return ensemble_result_bytes(grid, frames, gram_bytes, filters()) + scratch_bytes() +
         pages(slabs.front()) * page_bytes();
}

EnsemblePlan plan_ensemble(const Grid& grid, const DeviceLimits& limits, std::size_t least_input_bytes,
                           int frames, int ahead, int layers, std::size_t other_bytes) {
  const std::size_t gram_bytes =
      (limits.emulated_doubles ? sizeof(SplitSum) : sizeof(Complex)) * frames * frames;
  const std::size_t fixed =
      least_input_bytes + other_bytes + ensemble_result_bytes(grid, frames, gram_bytes, layers > 1 ? 2 : 1);
  const std::size_t spare = limits.memory_bytes - std::min(fixed, limits.memory_bytes);
  EnsemblePlan plan{.grid = grid,
                    .frames = frames,
                    .rows = frames,
                    .page_voxels = chosen_page_voxels(grid, limits, frames, spare / layers),
                    .run_voxels = round_up(std::max<int>(frames, least_run_voxels), gram_stage),
                    .gram_bytes = gram_bytes,
                    .layers = layers};
  if (plan.scratch_bytes() + plan.page_bytes() > spare) {
    throw InputError("an ensemble of {} frames needs at least {} MiB of GPU memory, and the limit is {} MiB",
                     frames,
                     divide_up<std::size_t>(fixed + plan.scratch_bytes() + plan.page_bytes(), 1 << 20),
                     limits.memory_bytes >> 20);
  }

  // Slabs double the beamforming, so they are a last resort. With them, batches of frames get some room too.
  const std::size_t for_pages = spare - plan.scratch_bytes();
  const std::size_t all_pages = plan.pages(grid.box()) * plan.page_bytes();
  const std::size_t slab_pages = std::max<std::size_t>(for_pages / 4 * 3 / plan.page_bytes(), 1);
  plan.slabs = cut_into_slabs(grid, all_pages <= for_pages ? grid.voxels() : slab_pages * plan.page_voxels);
  if (all_pages / frames * (frames + ahead) <= for_pages / 4 * 3) plan.rows += ahead;
  plan.input_bytes = limits.memory_bytes - other_bytes - plan.bytes();
  return plan;
}

}  // namespace glbeam
