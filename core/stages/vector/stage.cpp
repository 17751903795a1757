#include "core/stages/vector/stage.hpp"

#include "core/model/arithmetic.hpp"
#include "generated/vector_doppler.hpp"

namespace glbeam {
namespace {

const BufferRange look_readings{"readings of the looks"};
const BufferRange velocity_vectors{"velocity vectors"};
constexpr int vector_lanes = 64;

BufferRange correlations_of(int layer) { return {fmt::format("correlations of layer {}", layer)}; }

/// One pass for each range of voxels that fits a submission. `make` takes the first voxel and the workgroups.
Steps in_ranges(std::size_t voxels, double cost_per_voxel, const DeviceLimits& limits,
                const std::function<Pass(int first, glm::ivec3 groups)>& make) {
  const auto groups = static_cast<std::size_t>(
      std::clamp(static_cast<double>(limits.submission_terms) / cost_per_voxel / vector_lanes, 1.0, 65535.0));
  Steps steps;
  for (std::size_t first = 0; first < voxels; first += groups * vector_lanes) {
    const std::size_t count = std::min(groups * vector_lanes, voxels - first);
    Pass pass = make(static_cast<int>(first), {divide_up<std::size_t>(count, vector_lanes), 1, 1});
    pass.cost = cost_per_voxel * static_cast<double>(count);
    steps.emplace_back(std::move(pass));
  }
  return steps;
}

}  // namespace

void VectorStage::prepare_layers() {
  if (!job_.settings.beamform.basis.empty())
    throw InputError("the mode vector gives its parts along x, y and z, and cannot go with a basis");
  looks_ = looks_of(job_.recipe, job_.center_frequency());
  const std::size_t most =
      executor_.limits().storage_block_bytes / (looks_.recipes.size() * sizeof(LookReading));
  if (job_.recipe.grid.voxels() > most)
    throw InputError("on this device the mode vector can have {} voxels, not {}", most,
                     job_.recipe.grid.voxels());
}

void VectorStage::report(Report& report) {
  LayeredStage::report(report);
  if (job_.settings.beamform.dead_channels.empty()) return;
  report.notes.emplace_back(
      "dead channels make the halves of the aperture blur a vessel differently, which biases its lateral "
      "velocity");
}

std::vector<BufferSpec> VectorStage::own_buffers() const {
  const std::size_t voxels = job_.recipe.grid.voxels();
  std::vector<BufferSpec> buffers{
      {look_readings.buffer, voxels * looks_.recipes.size() * sizeof(LookReading)},
      {velocity_vectors.buffer, voxels * sizeof(glm::vec3)}};
  for (int layer = 0; layer < layer_count(); ++layer)
    buffers.push_back({correlations_of(layer).buffer, voxels * sizeof(Correlation)});
  return buffers;
}

std::vector<Field> VectorStage::fields() const {
  const Grid& grid = job_.recipe.grid;
  return {{{grid, Quantity::vector, "vector"}, velocity_vectors},
          {{grid}, ensemble_echo},
          {{grid, Quantity::power, "power"}, power_image},
          {{grid, Quantity::velocity, "speed"}, velocity_image}};
}

Steps VectorStage::reading_steps(std::size_t look) const {
  const Grid& grid = job_.recipe.grid;
  const glm::ivec3 reach =
      smoothing_reach(grid, job_.settings.doppler.vector_smoothing.value_or(16 * looks_.shift));
  const glm::ivec3 taps = 2 * glm::min(reach, smoothing_taps) + 1;
  const int last = layer_count() - 1;
  return in_ranges(grid.voxels(), 4.0 * taps.x * taps.y * taps.z, executor_.limits(),
                   [&](int first, glm::ivec3 groups) {
                     return Pass::of("looks", ReadLookShader{looks_.sees_x, looks_.sees_y},
                                     {.counts = grid.box().counts,
                                      .reach = reach,
                                      .look = {look, looks_.recipes.size()},
                                      .first = first},
                                     groups,
                                     {{ReadLookShader::unshifted_binding, correlations_of(0)},
                                      {ReadLookShader::along_z_binding, correlations_of(1)},
                                      {ReadLookShader::along_x_binding, correlations_of(2)},
                                      {ReadLookShader::along_y_binding, correlations_of(last)},
                                      {ReadLookShader::readings_binding, look_readings}});
                   });
}

Steps VectorStage::solving_steps() const {
  const std::size_t voxels = job_.recipe.grid.voxels();
  const auto looks = static_cast<int>(looks_.recipes.size());
  return in_ranges(voxels, 8.0 * looks, executor_.limits(), [&](int first, glm::ivec3 groups) {
    return Pass::of("solve", SolveVectorsShader{},
                    {.voxels = static_cast<int>(voxels),
                     .looks = looks,
                     .velocity_per_shift = static_cast<float>(looks_.shift * recipe_.frame_rate),
                     .first = first},
                    groups,
                    {{SolveVectorsShader::readings_binding, look_readings},
                     {SolveVectorsShader::vectors_binding, velocity_vectors},
                     {SolveVectorsShader::speed_binding, velocity_image},
                     {SolveVectorsShader::power_binding, power_image}});
  });
}

bool VectorStage::compute(std::size_t first_frame, const Progress& progress) {
  // The shifted images have the look's own filter, since another would show as a difference of phase.
  const auto add = [&](PageSteps& steps, const Page& page, const std::vector<Operand>& filtered) {
    const Operand& unshifted = filtered.front();
    steps.project(page, unshifted);
    steps.correlate(page, unshifted, unshifted, correlations_of(0));
    for (int layer = 1; layer < layer_count(); ++layer) {
      const Operand shifted{.layer = layer, .vectors = unshifted.vectors, .slot = 1};
      steps.project(page, shifted);
      steps.correlate(page, shifted, unshifted, correlations_of(layer));
    }
  };
  for (std::size_t look = 0; look < looks_.recipes.size(); ++look) {
    const Progress part =
        part_of(progress, static_cast<double>(look), static_cast<double>(looks_.recipes.size()));
    if ((part && !part(0)) || !correlate(looks_.layers(look), 1, first_frame, add, part) ||
        !executor_.run(reading_steps(look), held_at(part, 1))) {
      return false;
    }
  }
  return executor_.run(solving_steps(), held_at(progress, 1)) &&
         beamform_frame(first_frame, held_at(progress, 1));
}

}  // namespace glbeam
