#include "core/stages/adjoint/adjoint.hpp"

#include <algorithm>
#include <cmath>

#include "core/gl/error.hpp"
#include "core/model/error.hpp"
#include "core/settings/frame_selection.hpp"
#include "core/stages/adjoint/plan.hpp"
#include "core/stages/beamform/plan.hpp"
#include "core/stages/beamform/shapes.hpp"

namespace glbeam {
namespace {

std::vector<std::complex<float>> in_spreading_order(const Grid& grid,
                                                    std::span<const std::complex<float>> image) {
  const glm::ivec3 order = spreading_order(grid);
  const VoxelBox box = grid.box();
  std::vector<std::complex<float>> ordered;
  ordered.reserve(image.size());
  glm::ivec3 index(0);
  for (index[order.z] = 0; index[order.z] < box.counts[order.z]; ++index[order.z]) {
    for (index[order.y] = 0; index[order.y] < box.counts[order.y]; ++index[order.y]) {
      for (index[order.x] = 0; index[order.x] < box.counts[order.x]; ++index[order.x])
        ordered.push_back(image[box.voxel(index)]);
    }
  }
  return ordered;
}

// Each firing of an event gets the trace, with its sign.
void copy_traces(const RawLayout& raw, std::span<const int> channels, const std::vector<float>& traces,
                 std::span<float> frame) {
  const std::size_t numbers = static_cast<std::size_t>(raw.samples) * (raw.complex ? 2 : 1);
  const float* trace = traces.data();
  for (const int channel : channels) {
    for (std::size_t event = 0; event < static_cast<std::size_t>(raw.events); ++event, trace += numbers) {
      for (int firing = 0; firing < raw.firings_per_event(); ++firing) {
        const auto sign = static_cast<float>(raw.firing_sign(firing));
        std::transform(
            trace, trace + numbers,
            &frame[((event * raw.channels + channel) * raw.firings_per_event() + firing) * numbers],
            [sign](float number) { return sign * number; });
      }
    }
  }
}

}  // namespace

void check_linear(const Settings& settings, const Recipe& recipe) {
  const auto refuse_if = [](bool holds, std::string_view what) {
    if (holds)
      throw InputError("there is no adjoint with {}: it is that of the direct sum of one frame", what);
  };
  refuse_if(recipe.beamformer != Beamformer::das,
            fmt::format("the {} beamformer", name_of(recipe.beamformer)));
  refuse_if(!settings.stages.empty(), "a stage of your own");
  refuse_if(settings.beamform.algorithm != Algorithm::direct, "an algorithm other than direct");
  refuse_if(settings.autofocus, "an automatic sound speed");
  refuse_if(searches(settings), "find_surface or estimate_delays");
  refuse_if(settings.beamform.per_transmit, "per_transmit");
  refuse_if(settings.beamform.average > 1, "average");
  refuse_if(uses_ensembles(settings), "Doppler or a clutter filter");
}

void Adjoint::upload(const Recipe& recipe, std::span<const std::complex<float>> image) {
  std::vector<std::complex<float>> ordered = in_spreading_order(recipe.grid, image);
  const std::size_t length = run_voxels(recipe, executor_.limits());
  std::vector<int> scales;
  for (std::size_t first = 0; first < ordered.size(); first += length) {
    const std::span run = std::span(ordered).subspan(first, std::min(length, ordered.size() - first));
    double bound = 0;
    for (const Complex value : run)
      bound += std::sqrt(value.real() * value.real() + value.imag() * value.imag());
    if (!std::isfinite(bound)) throw InputError("the image has NaN or infinity");
    const double scale = std::ldexp(1.0, scales.emplace_back(bound > 0 ? 29 - std::ilogb(bound) : 0));
    for (std::complex<float>& value : run) value = Complex(value) * scale;
  }
  image_buffers_.assign(
      {{spread_image.buffer, image.size_bytes()}, {spread_scales.buffer, scales.size() * sizeof(int)}});
  executor_.view(spread_image).write(std::as_bytes(std::span(ordered)));
  executor_.view(spread_scales).write(std::as_bytes(std::span(scales)));
}

bool Adjoint::run(const Recipe& recipe, std::span<const std::complex<float>> image, std::span<float> frame,
                  const Progress& progress) {
  const DeviceLimits& limits = executor_.limits();
  const std::size_t image_bytes = image.size_bytes() * (recipe.grid.points ? 3 : 1);
  const std::size_t room = (limits.memory_bytes - std::min(limits.memory_bytes, image_bytes)) / 4;
  const std::size_t most = std::min(room, limits.storage_block_bytes) / adjoint_channel_bytes(recipe);
  if (most == 0) {
    throw InputError("the adjoint of this image does not fit {} MiB of GPU memory and {} MiB a buffer",
                     limits.memory_bytes >> 20, limits.storage_block_bytes >> 20);
  }
  // The two directions have different memory, and would not coarsen alike.
  if (recipe.refraction && !make_plan({recipe, limits}).notes.empty())
    throw InputError(
        "there is no adjoint with travel times that are coarsened to fit; image a smaller region");
  upload(recipe, image);
  std::ranges::fill(frame, 0);
  const std::vector<int> all = used_channels(recipe);
  const std::size_t share = even_share(all.size(), most);
  for (std::size_t first = 0; first < all.size(); first += share) {
    const std::span channels = std::span(all).subspan(first, std::min(share, all.size() - first));
    const AdjointPlan plan = plan_adjoint({recipe, limits}, channels);
    buffers_.assign(plan.graph.buffers);
    const auto parts = static_cast<double>(all.size()) / static_cast<double>(share);
    if (!executor_.run(plan.graph.steps,
                       part_of(progress, static_cast<double>(first) / static_cast<double>(share), parts)))
      return false;
    copy_traces(recipe.raw, channels, executor_.view(plan.traces).read<float>(), frame);
    gl::check("the adjoint");
  }
  return true;
}

}  // namespace glbeam
