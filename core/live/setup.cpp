#include "core/live/setup.hpp"

#include <algorithm>
#include <cstring>

#include "core/io/bp/writer.hpp"
#include "core/live/block_description.hpp"
#include "core/live/stage_filters.hpp"
#include "core/schemes/resolve.hpp"
#include "core/stages/beamform/plan.hpp"
#include "core/stages/factorized/choice.hpp"

namespace glbeam::live {
namespace {

constexpr int most_averaged_frames = 256;

template <class Work>
void refusing_as(ErrorKind kind, Work work) {
  try {
    work();
  } catch (const Refusal&) {
    throw;
  } catch (const InputError& error) {
    throw Refusal(kind, "{}", error.what());
  }
}

Preferences block_preferences(const BeamformerSimpleParameters& parameters) {
  if (!(parameters.f_number >= 0 && parameters.f_number <= 100)) {
    throw InputError("f_number is {}; it must be 0 to 100", parameters.f_number);
  }
  if (parameters.interpolation_mode >= BeamformerInterpolationMode_Count) {
    throw InputError("interpolation_mode {} is unknown", +parameters.interpolation_mode);
  }
  constexpr std::array interpolations{Interpolation::nearest, Interpolation::linear, Interpolation::cubic};
  return {.grid = block_grid(parameters),
          .f_number = parameters.f_number,
          .filter = Filter(),
          .interpolation = interpolations.at(parameters.interpolation_mode),
          .beamformer = parameters.coherency_weighting != 0 ? Beamformer::coherency : Beamformer::das,
          .transmit_apodization = false};
}

void describe_image(const BeamformerSimpleParameters& parameters, const Budget& budget, Setup& setup) {
  const Grid grid = block_grid(parameters);
  const int average = has_stage(parameters, BeamformerShaderKind_Sum) ? parameters.output_points[3] : 1;
  if (average > most_averaged_frames) {
    throw InputError("at most {} frames can be averaged, not {}", most_averaged_frames, average);
  }
  setup.settings.beamform.average = std::max(average, 1);
  double kept_bytes = static_cast<double>(sizeof(glm::vec2) * setup.settings.beamform.average);
  for (const int count : grid.counts) kept_bytes *= count;
  if (kept_bytes > static_cast<double>(budget.history_bytes)) {
    throw Refusal(BeamformerLibErrorKind_FrameSizeOverflow,
                  "it needs {:.0f} MB, and the server keeps {} MB of images", kept_bytes / 1e6,
                  budget.history_bytes / 1'000'000);
  }
  setup.complex_image = parameters.data_kind % 2 == 1 || setup.demodulates ||
                        has_stage(parameters, BeamformerShaderKind_Hilbert);
  setup.image_bytes = grid.voxels() * sizeof(float) * (setup.complex_image ? 2 : 1);
}

// The header of its recording, less what only says how to process it. The time offset stays, since it tells
// when the samples were taken.
std::vector<std::byte> meaning_of(RowColumn description) try {
  description.sound_speed = 0;
  description.code = Decode::none;
  if (!description.raw.complex && !description.quadrature_pairs) description.demodulation_frequency = 0;
  return io::plain_bp_header(description, 1);
} catch (const InputError&) {
  return {};
}

RawLayout checked_layout(const BeamformerSimpleParameters& parameters, const Budget& budget) {
  RawLayout raw = block_layout(parameters);
  if (raw.frame_samples > budget.frame_bytes / raw.sample_bytes()) {
    throw Refusal(BeamformerLibErrorKind_RFDataSizeOverflow, "it has {} samples, and the limit is {} bytes",
                  raw.frame_samples, budget.frame_bytes);
  }
  validate(raw);
  return raw;
}

}  // namespace

Budget::Budget(const DeviceLimits& device, Precision wanted, Algorithm sum)
    : history_bytes(std::min(device.memory_bytes / 4, std::size_t{4} << 30)),
      frame_bytes(std::min<std::size_t>(device.memory_bytes / 2, max_frame_bytes)),
      limits(device),
      precision(wanted),
      algorithm(sum) {
  limits.memory_bytes -= history_bytes;
}

Setup check_block(std::span<const std::byte> bytes, const Budget& budget, const Surroundings& surroundings) {
  Block block{};
  if (bytes.size() != sizeof block) {
    throw Refusal(BeamformerLibErrorKind_VersionMismatch, "a block has {} bytes, not {}", sizeof block,
                  bytes.size());
  }
  std::memcpy(&block, bytes.data(), sizeof block);
  const BeamformerSimpleParameters& parameters = block.parameters;
  const ErrorKind error =
      pipeline_error(parameters.compute_stages, parameters.compute_stages_count, parameters.data_kind);
  if (error != BeamformerLibErrorKind_None) {
    const auto shown =
        std::min<std::size_t>(parameters.compute_stages_count, BeamformerMaxComputeShaderStages);
    std::string stages;
    for (const int stage : std::span(parameters.compute_stages, shown)) stages += fmt::format("{} ", stage);
    throw Refusal(error, "the pipeline [ {}] cannot run on data kind {}", stages, +parameters.data_kind);
  }

  Setup setup{.demodulates = has_stage(parameters, BeamformerShaderKind_Demodulate)};
  setup.settings.beamform.precision = budget.precision;
  setup.settings.beamform.algorithm = budget.algorithm;
  setup.settings.beamform.path = surroundings.path;
  setup.settings.beamform.element_delays = surroundings.element_delays;
  RawLayout raw;
  refusing_as(BeamformerLibErrorKind_DataSizeMismatch, [&] { raw = checked_layout(parameters, budget); });
  refusing_as(BeamformerLibErrorKind_InvalidParameters, [&] {
    describe_image(parameters, budget, setup);
    setup.description = block_description(parameters, raw);
    setup.acquisition = row_column_acquisition(setup.description);
    setup.acquisition.preferences = block_preferences(parameters);
    setup.acquisition.medium = surroundings.medium;
    setup.meaning = meaning_of(setup.description);
    validate(block_grid(parameters));
  });
  refusing_as(BeamformerLibErrorKind_InvalidFilterKind, [&] {
    const StageFilters filters = stage_filters(block, setup.acquisition);
    setup.acquisition.preferences.filter = filters.combined;
    if (!filters.pulse) return;
    const Pulse stated = std::exchange(setup.description.pulse, *filters.pulse);
    // Where a script states no emission, only its matched filter tells of a chirp.
    if (stated.center_frequency == 0) setup.meaning = meaning_of(setup.description);
  });
  refusing_as(BeamformerLibErrorKind_InvalidParameters, [&] {
    const Recipe recipe = resolve(setup.acquisition, setup.settings.beamform);
    if (budget.algorithm == Algorithm::factorized)
      SumChooser().choose(recipe, budget.algorithm, budget.limits);
    setup.gpu_bytes = make_plan({recipe, budget.limits}).graph.bytes();
  });
  return setup;
}

}  // namespace glbeam::live
