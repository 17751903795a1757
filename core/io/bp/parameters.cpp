// The four versions of the header.
#include "core/io/bp/parameters.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "core/io/bp/blocks.hpp"
#include "core/io/bp/inferences.hpp"
#include "core/model/error.hpp"
#include "core/schemes/filter_design.hpp"

namespace glbeam::io::bp {
namespace {

Decode stored_code(int mode) {
  if (mode == 2)
    throw InputError(
        "Walsh coding is only a name: no definition of it is published, so it cannot be decoded");
  if (mode != 0 && mode != 1) throw InputError("decode mode {} is unknown", mode);
  return mode == 1 ? Decode::hadamard : Decode::none;
}

constexpr int a2_mode = 2;

Contrast stored_contrast(int mode) {
  if (mode < 0 || mode > a2_mode)
    throw InputError("contrast mode {} is not supported; 0 (none), 1 (A1S2) and 2 (A2) are", mode);
  return std::array{Contrast::none, Contrast::a1s2, Contrast::a2}.at(mode);
}

bool stored_flag(int value, std::string_view name) {
  if (value != 0 && value != 1) throw InputError("{} {} is unknown", name, value);
  return value == 1;
}

RawLayout packed_layout(const Counts& counts, int data_kind) {
  if (data_kind < 0 || data_kind > 5) throw InputError("data kind {} is unknown", data_kind);
  const auto count = [](std::uint32_t value, int limit, std::string_view name) {
    if (value < 1 || value > static_cast<std::uint32_t>(limit)) {
      throw InputError("the number of {} is {}; it must be 1 to {}", name, value, limit);
    }
    return static_cast<int>(value);
  };
  constexpr std::array kinds{SampleKind::int16, SampleKind::float32, SampleKind::float16};
  return RawLayout::by_channel(
      kinds[data_kind / 2], data_kind % 2 == 1, count(counts.channels, max_channels, "channels"),
      count(counts.events, max_events, "events"), count(counts.samples, max_samples, "samples"));
}

RawLayout stored_layout(const Dimensions& dimensions, const Counts& counts, int data_kind,
                        Contrast contrast) {
  const RawLayout raw = packed_layout(counts, data_kind);
  return row_column_layout(raw.kind, raw.complex, raw.channels, raw.events, raw.samples, dimensions[0],
                           dimensions[1], contrast);
}

glm::dmat4 stored_transform(const Matrix& matrix) { return glm::dmat4(glm::make_mat4(matrix.data())); }

// What every version states in the same way.
template <class Header>
Parameters common_parameters(const Header& header, std::uint32_t acquisitions, std::uint32_t ensembles,
                             std::size_t acquisition) {
  Parameters parameters{.description = {.scheme = row_column_scheme(header.acquisition_kind),
                                        .code = stored_code(header.decode_mode),
                                        .sampling_frequency = header.sampling_frequency,
                                        .sound_speed = header.sound_speed,
                                        .pitch = {header.pitch[0], header.pitch[1]}},
                        .acquisitions = std::max(acquisitions, 1U),
                        .ensembles = std::max(ensembles, 1U)};
  if (parameters.acquisitions * parameters.ensembles > (std::size_t{1} << 32)) {
    throw InputError("damaged: {} acquisitions in {} ensembles are too many", parameters.acquisitions,
                     parameters.ensembles);
  }
  if (acquisition >= parameters.acquisitions) {
    throw InputError("there is no acquisition {}: the file has {}, counted from 0", acquisition,
                     parameters.acquisitions);
  }
  return parameters;
}

// What versions 2 to 4 add.
template <class Header>
void read_blocks(Bytes& file, const Header& header, std::size_t acquisition, Parameters& parameters) {
  RowColumn& description = parameters.description;
  description.quadrature_pairs = stored_flag(header.sampling_mode, "sampling mode");
  infer_frame_rate(parameters, header.ensemble_interval, header.group_acquisition_time);
  if (header.contrast_mode != 0 && header.contrast_offset > 0)
    parameters.notes.emplace_back(
        "the file has contrast parameters, which the format does not define; they are not read");
  read_sequence(file, header.acquisition_offset, acquisition, static_cast<int>(header.signature.major),
                parameters);

  parameters.compressed = stored_flag(header.compression, "compression kind");
  if (header.data_offset != absent) {
    if (header.data_offset < static_cast<int>(sizeof header)) {
      throw InputError("damaged: the data would start at byte {}, within the header", header.data_offset);
    }
    require_block(file, header.data_offset, 1, "data");
    parameters.data_offset = header.data_offset;
  }
}

// Versions 2 and 3 store whole frames, channel by channel.
template <class Header>
Parameters framed_parameters(Bytes& file, const Header& header, std::size_t acquisition, Contrast contrast) {
  Parameters parameters = common_parameters(header, header.dimensions[2], header.dimensions[3], acquisition);
  RawLayout& raw = parameters.description.raw;
  raw = stored_layout(header.dimensions, header.counts, header.data_kind, contrast);
  if (header.channel_mapping_offset != absent) {
    const auto map = read_records<std::int16_t>(file, header.channel_mapping_offset, header.counts.channels,
                                                "channel mapping");
    raw.channel_map.assign(map.begin(), map.end());
  }
  read_blocks(file, header, acquisition, parameters);
  return parameters;
}

Parameters version_1(Bytes& file, std::size_t acquisition) {
  const auto header = read_record<HeaderV1>(file, 0, 0, "header");
  Parameters parameters = common_parameters(header, header.dimensions[2], header.dimensions[3], acquisition);
  RowColumn& description = parameters.description;
  if (description.scheme > RowColumnScheme::hero_pa)
    throw InputError("version 1 cannot describe {}", scheme_name(description.scheme));
  const auto [samples, channels, events] = header.counts;
  if (std::max(channels, events) > header.channel_mapping.size()) {
    throw InputError("version 1 holds up to 256 channels and events, not {} and {}", channels, events);
  }
  if (header.transmit_mode > 3) throw InputError("transmit mode {} is unknown", header.transmit_mode);
  description.raw = stored_layout(header.dimensions, header.counts, 0, Contrast::none);
  description.raw.channel_map.assign(header.channel_mapping.begin(),
                                     header.channel_mapping.begin() + channels);
  description.sparse_elements.assign(header.sparse_elements.begin(),
                                     header.sparse_elements.begin() + events - 1);
  description.demodulation_frequency = description.sampling_frequency / 4;  // The stored one is unreliable.
  description.pulse = sine_pulse(description.demodulation_frequency, 2);
  description.time_offset = header.time_offset;
  description.transform = stored_transform(header.transform);

  const bool plane = description.scheme == RowColumnScheme::tpw;
  description.events.resize(plane || description.scheme == RowColumnScheme::vls ? events : 1);
  for (std::size_t index = 0; index < description.events.size(); ++index) {
    RowColumnEvent& event = description.events[index];
    event.transmit = (header.transmit_mode & 2) != 0 ? Lines::columns : Lines::rows;
    event.receive = (header.transmit_mode & 1) != 0 ? Lines::columns : Lines::rows;
    if (description.scheme == RowColumnScheme::hero_pa) event.transmit = Lines::none;
    const float depth = header.focal_depths[index];
    event.set_polar_focus(header.steering_angles[index], plane && depth == 0 ? HUGE_VAL : depth);
  }
  infer_unstated(parameters, false);
  return parameters;
}

Parameters version_2(Bytes& file, std::size_t acquisition) {
  const auto header = read_record<HeaderV2>(file, 0, 0, "header");
  Parameters parameters = framed_parameters(file, header, acquisition, stored_contrast(header.contrast_mode));
  RowColumn& description = parameters.description;
  const Emitted emitted = read_emission(file, header.emissions_offset, 0);
  description.pulse = emitted.pulse;
  description.demodulation_frequency = header.demodulation_frequency;
  description.transform = stored_transform(header.transform);
  // Only version 2.1 times the start of the pulse, not its centre.
  description.time_offset = header.time_offset + (header.signature.minor == 1 ? emitted.duration / 2 : 0);
  infer_unstated(parameters, header.contrast_mode == a2_mode);
  return parameters;
}

// What versions 3 and 4 state for each acquisition.
template <class Header>
void read_arrays(Bytes& file, const Header& header, std::size_t acquisition, Parameters& parameters) {
  if (header.tiles[0] != 1 || header.tiles[1] != 1) {
    throw InputError(
        "an array of {} x {} tiles is not supported: the format does not say which channels are whose",
        header.tiles[0], header.tiles[1]);
  }
  if ((header.contrast_flags & ~already_combined) != 0)
    parameters.notes.push_back(
        fmt::format("of the contrast flags {:#x}, only bit 0 is known and used", header.contrast_flags));
  RowColumn& description = parameters.description;
  description.pulse = read_emission(file, header.emissions_offset, acquisition).pulse;
  description.demodulation_frequency = read_record<float>(file, header.demodulation_frequencies_offset,
                                                          acquisition, "demodulation frequencies");
  description.time_offset = read_record<float>(file, header.time_offsets_offset, acquisition, "time offsets");
  description.transform =
      stored_transform(read_record<Matrix>(file, header.transforms_offset, 0, "transforms"));
  parameters.data_bytes = header.data_bytes;
}

template <class Header>
Contrast uncombined_contrast(const Header& header) {
  return (header.contrast_flags & already_combined) != 0 ? Contrast::none
                                                         : stored_contrast(header.contrast_mode);
}

Parameters version_3(Bytes& file, std::size_t acquisition) {
  const auto header = read_record<HeaderV3>(file, 0, 0, "header");
  if (header.layout != 0 && header.layout != absent) {
    throw InputError(
        "version 3 with a layout record (at byte {}) is not supported: the format's manual rules it out",
        header.layout);
  }
  Parameters parameters = framed_parameters(file, header, acquisition, uncombined_contrast(header));
  read_arrays(file, header, acquisition, parameters);
  infer_unstated(parameters, header.contrast_mode == a2_mode);
  return parameters;
}

Parameters version_4(Bytes& file, std::size_t acquisition) {
  const auto header = read_record<HeaderV4>(file, 0, 0, "header");
  Parameters parameters = common_parameters(header, header.acquisitions, header.ensembles, acquisition);
  parameters.description.raw =
      packed_layout({header.samples, header.channels, header.events}, header.data_kind);
  validate(parameters.description.raw);
  read_blocks(file, header, acquisition, parameters);
  read_arrays(file, header, acquisition, parameters);
  const TracePlaces& places = parameters.places.emplace(read_places(file, header, acquisition, parameters));
  // Its writer never sets the flag, and its layouts have one trace an event.
  if (const int firings = RawLayout{.contrast = uncombined_contrast(header)}.firings_per_event();
      firings > 1) {
    if (places.room >= firings) {
      throw InputError(
          "the contrast traces are not marked as combined, and version 4 does not say where in its padding "
          "the others would lie");
    }
    parameters.notes.emplace_back(
        "the contrast traces are taken as already combined, since the layout has room for one an event");
  }
  if (header.extension_offset > 0)
    parameters.notes.emplace_back("the file has an extension, which is not read");
  infer_unstated(parameters, header.contrast_mode == a2_mode, {header.columns, header.rows});
  return parameters;
}

}  // namespace

Parameters read_parameters(Bytes& file, std::size_t acquisition) {
  const auto signature = read_record<Signature>(file, 0, 0, "header");
  if (signature.magic != magic) throw InputError("this is not a .bp file");
  switch (signature.major) {
    case 1:
      return version_1(file, acquisition);
    case 2:
      return version_2(file, acquisition);
    case 3:
      return version_3(file, acquisition);
    case 4:
      return version_4(file, acquisition);
    default:
      throw InputError(".bp version {} is not supported; versions 1 to 4 are", signature.major);
  }
}

}  // namespace glbeam::io::bp
