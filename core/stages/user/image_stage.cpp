#include "core/stages/user/image_stage.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "core/model/arithmetic.hpp"
#include "core/stages/user/code.hpp"
#include "generated/user.hpp"

namespace glbeam {
namespace {

constexpr std::size_t binding_voxels = gl::binding_alignment / sizeof(float);

}  // namespace

bool ImageStage::configure(const Job& job) {
  const bool changed = job_.settings.stages.empty() || stage() != job.settings.stages.at(index_);
  check_grid(job.settings.stages.at(index_), job.recipe.grid);
  job_ = job;
  if (changed) forget();
  return changed;
}

ImageShape ImageStage::shape() const {
  return {job_.recipe.grid, stage().output().quantity, stage().output().name};
}

Request ImageStage::input_request(const Request& request) const {
  const std::size_t own = request.region.voxels() * shape().voxel_bytes();
  if (own >= request.memory_bytes) {
    throw InputError("the stage {} needs {} MiB, and {} MiB of GPU memory are left for it",
                     stage().definition->name, (own >> 20) + 1, request.memory_bytes >> 20);
  }
  const int reach = stage().definition->reach;
  const VoxelBox& region = request.region;
  Request wider = request;
  wider.memory_bytes -= own;
  wider.region.first = glm::max(region.first - reach, 0);
  wider.region.counts =
      glm::min(region.first + region.counts + reach, job_.recipe.grid.box().counts) - wider.region.first;
  return wider;
}

Steps ImageStage::steps(const BufferRange& input, const VoxelBox& from, const VoxelBox& to) {
  const DeviceLimits& limits = executor_.limits();
  const Grid& grid = job_.recipe.grid;
  const int reach = stage().definition->reach;
  const std::size_t input_bytes = input_->shape().voxel_bytes();
  const std::size_t output_bytes = shape().voxel_bytes();
  const glm::ivec3 indices = grid.indices_along_axes();
  const auto spacing = [&](int axis) { return glm::length(grid.step(indices[axis])); };
  // How far a neighbour can lie from its voxel in memory.
  const std::size_t halo = from.voxel(from.first + glm::min(from.counts - 1, reach));
  const std::size_t most =
      std::min({limits.submission_terms / stage_terms, limits.storage_block_bytes / output_bytes,
                std::size_t{most_groups} * stage_lanes});
  Steps steps;
  for (std::size_t first = 0; first < to.voxels();) {
    const std::size_t start = from.voxel(to.index(first));
    const std::size_t begin = (start - std::min(start, halo)) / binding_voxels * binding_voxels;
    std::size_t count = 0;
    std::size_t end = 0;
    for (std::size_t blocks = std::max<std::size_t>(most / binding_voxels, 1); blocks > 0; blocks /= 2) {
      count = std::min(blocks * binding_voxels, to.voxels() - first);
      end = std::min(from.voxel(to.index(first + count - 1)) + halo + 1, from.voxels());
      if ((end - begin) * input_bytes <= limits.storage_block_bytes) break;
    }
    if ((end - begin) * input_bytes > limits.storage_block_bytes) {
      throw InputError("the stage {} cannot have a reach of {} on a grid this wide: a buffer holds {} MiB",
                       stage().definition->name, reach, limits.storage_block_bytes >> 20);
    }
    Pass pass = Pass::of(
        "",
        ImageStageShader{input_bytes == sizeof(float), output_bytes == sizeof(float), grid.apex.has_value()},
        {.stage_first = static_cast<int>(first),
         .stage_count = static_cast<int>(count),
         .stage_output_first = to.first,
         .stage_output_counts = to.counts,
         .stage_input_first = from.first,
         .stage_input_counts = from.counts,
         .stage_bound_first = static_cast<int>(begin),
         .stage_reach = reach,
         .stage_indices = indices,
         .stage_spacing = {spacing(0), spacing(1), spacing(2)}},
        {divide_up(static_cast<int>(count), stage_lanes), 1, 1},
        {{ImageStageShader::stage_input_binding,
          input.part(begin * input_bytes, (end - begin) * input_bytes)},
         {ImageStageShader::stage_output_binding, output().part(first * output_bytes, count * output_bytes)},
         {ImageStageShader::stage_marks_binding, faults_.marks()}},
        static_cast<double>(count * stage_terms));
    add_grid_uniforms(pass, grid);
    steps.emplace_back(
        with_user_code(std::move(pass), stage(), job_.recipe.sound_speed, job_.center_frequency()));
    first += count;
  }
  return steps;
}

bool ImageStage::run(const Request& request, const Sink& sink, const Progress& progress) {
  const Request wider = input_request(request);
  ImageShape own = shape();
  own.grid = own.grid.part(request.region);
  const auto filter = [&](const Batch& batch) {
    buffers_.assign({{output().buffer, own.bytes()}});
    for (int index = 0; index < batch.count; ++index) {
      const std::size_t image = batch.first + index;
      const double done = static_cast<double>(image + 1 - request.first) / static_cast<double>(request.count);
      if (!executor_.run(steps(batch.image(index), wider.region, request.region), held_at(progress, done)) ||
          !sink({image, {{own, output()}}})) {
        return false;
      }
    }
    return true;
  };
  return input_->run(wider, filter, progress);
}

}  // namespace glbeam
