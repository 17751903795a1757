#include "core/live/block_description.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "core/live/setup.hpp"
#include "core/schemes/filter_design.hpp"

namespace glbeam::live {
namespace {

int counted(std::uint32_t value, int limit, std::string_view name) {
  if (value < 1 || value > static_cast<std::uint32_t>(limit)) {
    throw InputError("{} is {}; it must be 1 to {}", name, value, limit);
  }
  return static_cast<int>(value);
}

bool is_forces(RowColumnScheme scheme) {
  return scheme == RowColumnScheme::forces || scheme == RowColumnScheme::uforces;
}

// Scripts may leave anything here, since their own filters make the image.
Pulse emitted_pulse(const BeamformerEmissionParameters& emission) {
  const auto all_positive = [](auto... values) { return ((std::isnormal(values) && values > 0) && ...); };
  if (emission.kind == BeamformerEmissionKind_Sine &&
      all_positive(emission.sine.frequency, emission.sine.cycles)) {
    return sine_pulse(emission.sine.frequency, emission.sine.cycles);
  }
  if (emission.kind != BeamformerEmissionKind_Chirp) return {};
  const auto [duration, start, end] = emission.chirp;
  return all_positive(duration, start, end) ? chirp_pulse({duration, start, end}) : Pulse();
}

std::vector<RowColumnEvent> block_events(const BeamformerSimpleParameters& parameters,
                                         RowColumnScheme scheme) {
  const bool compounds =
      scheme == RowColumnScheme::tpw || scheme == RowColumnScheme::vls || scheme == RowColumnScheme::flash;
  std::vector<RowColumnEvent> events(compounds ? parameters.acquisition_count : 1);
  for (std::size_t index = 0; index < events.size(); ++index) {
    const std::uint32_t orientation = parameters.single_orientation != 0
                                          ? parameters.transmit_receive_orientation
                                          : parameters.transmit_receive_orientations[index];
    events[index].set_orientation(static_cast<int>(orientation));
    if (parameters.single_focus != 0) {
      events[index].set_polar_focus(parameters.focal_vector[0], parameters.focal_vector[1]);
    } else {
      events[index].set_polar_focus(parameters.steering_angles[index], parameters.focal_depths[index]);
    }
  }
  return events;
}

// ogl_beamforming takes FORCES as received on the columns, whatever the orientation. Its scripts therefore
// leave that unset or wrong, or exchange the transform's x and y to receive on rows.
void orient_forces(RowColumn& description, const Grid& grid) {
  RowColumnEvent& event = description.events.front();
  glm::dmat4& transform = description.transform;
  const bool exchanged = std::abs(transform[1][0]) > std::abs(transform[0][0]);
  const auto leaves_xz_plane = [&](const Vec3& edge) {
    return std::abs((transform * glm::dvec4(edge, 0)).y) > 1e-7;
  };
  if (event.receive == Lines::rows && exchanged) {
    for (int column = 0; column < 4; ++column) std::swap(transform[column][0], transform[column][1]);
  } else if (event.receive != Lines::rows || std::ranges::none_of(grid.edges, leaves_xz_plane)) {
    event.transmit = Lines::rows;
    event.receive = Lines::columns;
  }
}

}  // namespace

bool has_stage(const BeamformerSimpleParameters& parameters, BeamformerShaderKind stage) {
  return std::ranges::count(std::span(parameters.compute_stages, parameters.compute_stages_count),
                            static_cast<std::int32_t>(stage)) > 0;
}

Grid block_grid(const BeamformerSimpleParameters& parameters) {
  const glm::mat4 transform = glm::make_mat4(parameters.das_voxel_transform);
  Grid grid{.origin = Vec3(transform[3])};
  for (int index = 0; index < 3; ++index) {
    grid.counts[index] = std::max(parameters.output_points[index], 1);
    grid.edges[index] = grid.counts[index] > 1 ? Vec3(transform[index]) : Vec3(0);
  }
  return grid;
}

RawLayout block_layout(const BeamformerSimpleParameters& parameters) {
  if (parameters.contrast_mode >= BeamformerContrastMode_Count) {
    throw Refusal(BeamformerLibErrorKind_InvalidContrastMode, "contrast_mode is {}",
                  +parameters.contrast_mode);
  }
  constexpr std::array kinds{SampleKind::int16, SampleKind::float32, SampleKind::float16};
  const auto [channel_samples, stored_channels] = parameters.raw_data_dimensions;
  RawLayout raw = row_column_layout(
      kinds.at(parameters.data_kind / 2), parameters.data_kind % 2 == 1,
      counted(parameters.channel_count, BeamformerMaxChannelCount, "channel_count"),
      counted(parameters.acquisition_count, BeamformerMaxEmissionsCount, "acquisition_count"),
      counted(parameters.sample_count, max_samples, "sample_count"), channel_samples, stored_channels,
      parameters.contrast_mode == BeamformerContrastMode_A1S2 ? Contrast::a1s2 : Contrast::none);
  raw.channel_map.assign(parameters.channel_mapping, parameters.channel_mapping + raw.channels);
  for (int line = 0; line < raw.channels; ++line) {
    if (raw.channel_map[line] < 0 || std::cmp_greater_equal(raw.channel_map[line], stored_channels)) {
      throw InputError("channel_mapping[{}] is {}, and the buffer has {} channels, counted from 0", line,
                       raw.channel_map[line], stored_channels);
    }
  }
  for (auto entry = raw.channel_map.begin(); entry != raw.channel_map.end(); ++entry) {
    if (const auto first = std::find(raw.channel_map.begin(), entry, *entry); first != entry) {
      throw InputError(
          "channel_mapping[{}] and [{}] are both {}; it has no default, and each line needs its own channel",
          first - raw.channel_map.begin(), entry - raw.channel_map.begin(), *entry);
    }
  }
  return raw;
}

RowColumn block_description(const BeamformerSimpleParameters& parameters, const RawLayout& raw) {
  if (parameters.decode_mode >= BeamformerDecodeMode_Count) {
    throw InputError("decode_mode {} is unknown", +parameters.decode_mode);
  }
  if (parameters.acquisition_kind == BeamformerAcquisitionKind_ULM) {
    throw InputError("ULM is only a name: no description of what it fires is published");
  }
  if (parameters.acquisition_kind >= BeamformerAcquisitionKind_Count) {
    throw InputError("acquisition kind {} is unknown", +parameters.acquisition_kind);
  }
  const bool decodes = parameters.decode_mode == BeamformerDecodeMode_Hadamard &&
                       has_stage(parameters, BeamformerShaderKind_Decode);
  const bool demodulates = has_stage(parameters, BeamformerShaderKind_Demodulate);
  if (demodulates && parameters.demodulation_frequency == 0) {
    throw InputError("a Demodulate stage needs a demodulation_frequency");
  }
  RowColumn description{
      .scheme = row_column_scheme(static_cast<int>(parameters.acquisition_kind)),
      .raw = raw,
      .code = decodes ? Decode::hadamard : Decode::none,
      .sampling_frequency = parameters.sampling_frequency,
      .demodulation_frequency = parameters.demodulation_frequency,
      // Scripts need not set sampling_mode. The builder tells from the two frequencies whether samples are in
      // pairs.
      .quadrature_pairs =
          demodulates && parameters.sampling_frequency < 2.1 * parameters.demodulation_frequency,
      .pulse = emitted_pulse(parameters.emission_parameters),
      .sound_speed = parameters.speed_of_sound,
      .time_offset = parameters.time_offset,
      .transform = glm::dmat4(glm::make_mat4(parameters.xdc_transform)),
      .pitch = {parameters.xdc_element_pitch[0], parameters.xdc_element_pitch[1]},
      .sparse_elements = {parameters.sparse_elements, parameters.sparse_elements + raw.events - 1},
      .readi_groups =
          counted(std::max(parameters.readi_group_count, 1U), max_hadamard_order, "readi_group_count"),
      .readi_group = static_cast<int>(parameters.readi_group)};
  description.events = block_events(parameters, description.scheme);
  if (is_forces(description.scheme)) orient_forces(description, block_grid(parameters));
  return description;
}

}  // namespace glbeam::live
