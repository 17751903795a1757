#include "core/schemes/resolve.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "core/model/error.hpp"
#include "core/model/hadamard.hpp"
#include "core/schemes/adaptive.hpp"
#include "core/schemes/automatic.hpp"
#include "core/schemes/filter_design.hpp"
#include "core/schemes/medium_checks.hpp"
#include "core/schemes/refraction.hpp"
#include "core/schemes/sector.hpp"
#include "core/schemes/trace_selection.hpp"

namespace glbeam {
namespace {

constexpr double assumed_fractional_bandwidth = 0.7;
// A stated bandwidth is often that of a processing band, narrower than the echoes.
constexpr double least_fractional_bandwidth = 0.25;

Pulse corrected_pulse(const Acquisition& acquisition, const BeamformSettings& settings) {
  const Pulse& pulse = acquisition.pulse;
  return settings.center_frequency ? received_at(pulse, *settings.center_frequency) : pulse;
}

double assumed_bandwidth(const Pulse& pulse) {
  return std::max(pulse.bandwidth.value_or(assumed_fractional_bandwidth * pulse.center_frequency),
                  least_fractional_bandwidth * pulse.center_frequency);
}

bool uses_preferred_filter(const Acquisition& acquisition, const BeamformSettings& settings) {
  return acquisition.preferences.filter && !settings.filter && !settings.decimation &&
         !settings.center_frequency;
}

// Whether IQ samples of a harmonic are fast enough to have kept some of the band that was sent.
bool holds_fundamental(const Sampling& sampling, const Pulse& pulse) {
  const double gap = std::abs(pulse.center_frequency - pulse.transmit_frequency.value_or(0));
  return pulse.is_harmonic() && sampling.rate > gap;
}

FilterKind chosen_filter_kind(const Acquisition& acquisition, const BeamformSettings& settings) {
  if (settings.filter) return *settings.filter;
  if (acquisition.pulse.chirp) return FilterKind::matched;
  const bool is_ready = acquisition.raw.complex && settings.decimation.value_or(1) == 1 &&
                        !holds_fundamental(acquisition.sampling, corrected_pulse(acquisition, settings));
  return is_ready ? FilterKind::none : FilterKind::kaiser;
}

Filter unfiltered(const FilterInput& input) {
  if (input.sampling.pair_gap != 0) throw InputError("samples in quadrature pairs need a filter");
  Filter filter{.decimation = input.decimation};
  // Interpolation is best at baseband. A small detuning is not worth a pass over the data.
  const double detuning = input.center_frequency - input.sampling.mixing_frequency;
  const bool within_band =
      std::abs(detuning) < input.sampling.rate / 2 || input.sampling.mixing_frequency == 0;
  if (input.complex && within_band && std::abs(detuning) > 0.02 * input.sampling.rate)
    filter.shift = detuning;
  return filter;
}

Filter given_filter(const BeamformSettings& settings) {
  const std::vector<double>& parts = settings.filter_taps;
  if (settings.filter) throw InputError("filter_taps takes the place of filter; give only one of them");
  if (parts.size() % 4 != 2) {
    throw InputError("filter_taps has {} numbers, and needs two for each of an odd number of taps",
                     parts.size());
  }
  Filter filter{
      {}, static_cast<int>(parts.size() / 4), settings.decimation.value_or(1), settings.filter_shift};
  for (std::size_t part = 0; part < parts.size(); part += 2)
    filter.taps.emplace_back(parts[part], parts[part + 1]);
  return filter;
}

Filter chosen_filter(const Acquisition& acquisition, const BeamformSettings& settings, const Pulse& pulse) {
  if (!settings.filter_taps.empty()) return given_filter(settings);
  if (settings.filter_shift != 0) throw InputError("filter_shift needs filter_taps");
  if (uses_preferred_filter(acquisition, settings)) return *acquisition.preferences.filter;
  const FilterKind kind = chosen_filter_kind(acquisition, settings);
  const double bandwidth = assumed_bandwidth(pulse);
  const bool decimates =
      !acquisition.raw.complex && (kind == FilterKind::kaiser || kind == FilterKind::matched);
  const FilterInput input{
      acquisition.sampling, acquisition.raw.complex, pulse.center_frequency,
      settings.decimation.value_or(decimates ? decimation_for(acquisition.sampling, bandwidth) : 1)};
  if (acquisition.raw.samples / input.decimation < 2 && input.decimation > 1) {
    throw InputError("a decimation of {} leaves nothing of {} samples", input.decimation,
                     acquisition.raw.samples);
  }
  switch (kind) {
    case FilterKind::none:
      break;
    case FilterKind::kaiser: {
      const KaiserShape shape = kaiser_shape_for(input, bandwidth);
      if (!pulse.is_harmonic()) return kaiser_filter(input, shape);
      return kaiser_filter(input, without_fundamental(input, shape, pulse.transmit_frequency.value_or(0)));
    }
    case FilterKind::matched:
      if (!pulse.chirp) throw InputError("the matched filter needs a chirp, and the source describes none");
      return matched_filter(input, *pulse.chirp);
    case FilterKind::hilbert:
      return hilbert_filter(input);
  }
  return unfiltered(input);
}

Grid tilted_grid(const BeamformSettings& settings) {
  if (settings.basis.size() != 9 || !settings.x || !settings.y || !settings.z)
    throw InputError("basis needs nine numbers, and x, y and z");
  const glm::dmat3 basis = glm::make_mat3(settings.basis.data());
  if (std::abs(glm::determinant(basis)) < 1e-6) throw InputError("the directions of basis lie in one plane");
  Grid grid = Grid::from_axes(*settings.x, *settings.y, *settings.z);
  grid.origin = basis * grid.origin;
  for (Vec3& edge : grid.edges) edge = basis * edge;
  return grid;
}

// `strong` is the refraction, if it changes what is insonified.
Grid chosen_grid(const Acquisition& acquisition, const BeamformSettings& settings, const Pulse& pulse,
                 const Refraction* strong) {
  if (asks_for_sector(settings) && strong != nullptr && !(settings.azimuth && settings.distance))
    throw InputError(
        "a sector in this medium needs azimuth and distance: the automatic ones are for straight rays");
  if (asks_for_sector(settings)) return chosen_sector(acquisition, settings, pulse);
  if (!settings.basis.empty()) return tilted_grid(settings);
  if (settings.x && settings.y && settings.z) return Grid::from_axes(*settings.x, *settings.y, *settings.z);
  const std::optional<Grid>& preferred = acquisition.preferences.grid;
  Grid grid = preferred           ? *preferred
              : strong != nullptr ? refracted_grid(acquisition, pulse, *strong, settings.find_surface)
                                  : automatic_grid(acquisition, pulse);
  if (!settings.x && !settings.y && !settings.z) return grid;
  const auto [x, y, z] = enclosing_axes(grid);
  return Grid::from_axes(settings.x.value_or(x), settings.y.value_or(y), settings.z.value_or(z));
}

void choose_decoding(const Acquisition& acquisition, Recipe& recipe) {
  if (recipe.decode == Decode::hadamard && acquisition.code == Decode::matrix)
    throw InputError("decode cannot be hadamard: the source's code is another matrix");
  if (recipe.decode == Decode::hadamard && !is_hadamard_order(recipe.raw.events)) {
    throw InputError(
        "{} events cannot be Hadamard-decoded: the orders are 2^k, 12 * 2^k and 20 * 2^k up to {}",
        recipe.raw.events, max_hadamard_order);
  }
  if (recipe.decode == Decode::matrix) {
    if (acquisition.code != Decode::matrix)
      throw InputError("there is no matrix to decode by: the source's code is {}", name_of(acquisition.code));
    recipe.decode_matrix = acquisition.decode_matrix;
  } else if (std::ssize(acquisition.decode_matrix) > recipe.raw.events) {
    throw InputError("decode must be matrix: the source's {} events stand for {} transmits",
                     recipe.raw.events, acquisition.decode_matrix.size());
  }
}

template <class Value>
std::optional<Value> first_given(const std::optional<Value>& setting,
                                 const std::optional<Value>& preference) {
  return setting ? setting : preference;
}

}  // namespace

Recipe resolve(const Acquisition& acquisition, const BeamformSettings& settings,
               const std::optional<Grid>& grid) {
  const Preferences& preferred = acquisition.preferences;
  const Pulse pulse = corrected_pulse(acquisition, settings);
  const std::optional<double> f_number = first_given(settings.f_number, preferred.f_number);
  const std::optional<bool> apodization =
      first_given(settings.transmit_apodization, preferred.transmit_apodization);
  const std::optional<Refraction> refraction = resolve_refraction(acquisition, settings);
  const Refraction* strong = bends_strongly(stated_medium(acquisition, settings), acquisition.sound_speed)
                                 ? &refraction.value()
                                 : nullptr;
  const double face_speed =
      strong != nullptr ? strong->speed_at(strong->elements.front().position, {}) : acquisition.sound_speed;
  Recipe recipe{
      .raw = acquisition.raw,
      .sampling = acquisition.sampling,
      .decode = settings.decode.value_or(acquisition.code),
      .filter = chosen_filter(acquisition, settings, pulse),
      .groups = selected_groups(acquisition, settings),
      .grid = grid ? *grid : chosen_grid(acquisition, settings, pulse, strong),
      .sound_speed = settings.sound_speed.value_or(acquisition.sound_speed),
      .f_number = f_number ? *f_number : automatic_f_number(acquisition, pulse, face_speed),
      .window = settings.window,
      .transmit_apodization = apodization ? *apodization : automatic_transmit_apodization(acquisition),
      .interpolation =
          first_given(settings.interpolation, preferred.interpolation).value_or(Interpolation::linear),
      .beamformer = first_given(settings.beamformer, preferred.beamformer).value_or(Beamformer::das),
      .precision = settings.precision.value_or(Precision::fast),
      .pulse = pulse,
      .refraction = refraction};
  if (refraction && acquisition.lens)
    add_lens_delay(recipe.groups, lens_correction(acquisition, settings, *refraction));
  recipe.pulse.bandwidth = assumed_bandwidth(pulse);
  if (settings.mute_direct_wave > 0)
    recipe.mute = {settings.mute_direct_wave / pulse.center_frequency, 1 / pulse.center_frequency};
  choose_decoding(acquisition, recipe);
  recipe.trace_weights = trace_weights(acquisition, settings);
  validate(recipe.grid);
  check_medium(recipe);
  if (is_adaptive(recipe.beamformer)) recipe.adaptive = resolve_adaptive(settings, recipe);
  return recipe;
}

BeamformSettings resolved_settings(const Acquisition& acquisition, const BeamformSettings& settings) {
  const Recipe recipe = resolve(acquisition, settings);
  BeamformSettings resolved = settings;
  if (recipe.grid.apex) fill_in_sector(resolved, recipe.grid);
  if (const auto axes = recipe.grid.axes()) {
    resolved.x = settings.x.value_or((*axes)[0]);
    resolved.y = settings.y.value_or((*axes)[1]);
    resolved.z = settings.z.value_or((*axes)[2]);
  }
  resolved.transmits = settings.transmits.value_or(acquisition.raw.events);
  resolved.decode = recipe.decode;
  resolved.sound_speed = recipe.sound_speed;
  resolved.f_number = recipe.f_number;
  resolved.transmit_apodization = recipe.transmit_apodization;
  resolved.interpolation = recipe.interpolation;
  resolved.beamformer = recipe.beamformer;
  if (const Medium& medium = stated_medium(acquisition, settings); !medium.empty()) {
    resolved.medium = medium;
    resolved.path = recipe.refraction.value().path;
  }
  if (settings.filter_taps.empty() && !uses_preferred_filter(acquisition, settings)) {
    resolved.filter = chosen_filter_kind(acquisition, settings);
    resolved.decimation = recipe.filter.decimation;
    resolved.center_frequency = corrected_pulse(acquisition, settings).center_frequency;
  }
  return resolved;
}

}  // namespace glbeam
