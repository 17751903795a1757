#include <algorithm>
#include <cmath>
#include <limits>

#include "core/io/write/channel_data.hpp"
#include "core/io/write/uff_file.hpp"
#include "core/model/error.hpp"
#include "core/schemes/aperture.hpp"

namespace glbeam::io {
namespace {

bool is_along_elevation(const Vec3& axis) { return std::abs(axis.y) > 1 - 1e-9; }

/// Whether the plane y = 0 sees every line as a point.
bool is_two_dimensional(const Group& group) {
  const auto flat_receiver = [](const Receiver& receiver) {
    return receiver.axis == Vec3(0) ? receiver.position.y == 0 : is_along_elevation(receiver.axis);
  };
  const auto flat_transmit = [](const Transmit& transmit) {
    if (transmit.wave == Wave::line) return is_along_elevation(transmit.axis);
    return transmit.direction.y == 0 && transmit.source.y == 0;
  };
  return std::ranges::all_of(group.receivers, flat_receiver) &&
         std::ranges::all_of(group.transmits, flat_transmit);
}

/// What UFF has no words for, or nothing.
const char* beyond_uff(const Acquisition& acquisition) {
  if (acquisition.groups.size() != 1) return "transmits with different receivers";
  if (acquisition.raw.contrast != Contrast::none) return "contrast sequences";
  if (acquisition.sampling.pair_gap != 0) return "samples in quadrature pairs";
  if (acquisition.pulse.chirp) return "a chirp";
  const Group& group = acquisition.groups.front();
  const auto fires = [&](Wave wave) {
    return std::ranges::any_of(group.transmits,
                               [&](const Transmit& transmit) { return transmit.wave == wave; });
  };
  if (fires(Wave::delays)) return "transmits that are only a list of delays";
  const bool lines = fires(Wave::line) || std::ranges::any_of(group.receivers, [](const Receiver& each) {
                       return each.axis != Vec3(0);
                     });
  return lines && !is_two_dimensional(group) ? "rows and columns that image a volume" : nullptr;
}

void add_uff_probe(UffOutput& uff, const std::string& path, const std::vector<Receiver>& receivers) {
  const std::size_t count = receivers.size();
  // The model has no element size; the pitch stands in for it.
  const double size = count > 1 ? glm::distance(receivers[0].position, receivers[1].position) : 0;
  std::vector<double> geometry(7 * count, size);
  for (std::size_t index = 0; index < count; ++index) {
    const Receiver& receiver = receivers[index];
    const Vec3 position = across(receiver.position, receiver.axis);
    for (int row = 0; row < 3; ++row) geometry[row * count + index] = position[row];
    geometry[3 * count + index] = std::atan2(receiver.normal.x, receiver.normal.z);
    geometry[4 * count + index] = std::asin(receiver.normal.y);
  }
  uff.add_object(path, "uff.probe");
  uff.add_numbers(path + "/geometry", {7, count}, geometry);
  add_uff_point(uff, path + "/origin", Vec3(0), 0);
}

/// UFF's clock starts as the wave passes the origin, and `delay` is how much later the recording's clock
/// starts.
void add_uff_wave(UffOutput& uff, const std::string& path, const Transmit& transmit, double sound_speed) {
  const Vec3 source = across(transmit.source, transmit.wave == Wave::line ? transmit.axis : Vec3(0));
  // The two clocks are compared well beyond any focus, where both models agree on the wave's shape.
  const Vec3 far = source + transmit.direction;
  double wavefront = 2;
  double path_length = 0;
  uff.add_object(path, "uff.wave");
  if (transmit.wave == Wave::plane) {
    wavefront = 0;
    path_length = glm::dot(far, transmit.direction);
    add_uff_point(uff, path + "/source", transmit.direction, std::numeric_limits<double>::infinity());
  } else if (transmit.wave != Wave::none) {
    wavefront = 1;
    path_length =
        glm::distance(far, source) + (source.z < -Aperture::length_tolerance ? -1 : 1) * glm::length(source);
    add_uff_point(uff, path + "/source", source, glm::length(source));
  }
  uff.add_number(path + "/wavefront", wavefront, "uff.wavefront");
  add_uff_point(uff, path + "/origin", transmit.origin, glm::length(transmit.origin));
  uff.add_number(path + "/delay", path_length / sound_speed - arrival_time(transmit, far, sound_speed));
  uff.add_number(path + "/sound_speed", sound_speed);
}

/// The elements that fired are those within the beam.
void add_uff_aperture(UffOutput& uff, const std::string& path, const Transmit& transmit,
                      const std::vector<Receiver>& elements) {
  std::vector<double> fired;
  fired.reserve(elements.size());
  for (const Receiver& element : elements)
    fired.push_back(beam_weight(transmit, element.position) > 1 - 1e-9 ? 1 : 0);
  if (std::ranges::max(fired) == 0) return;
  uff.add_object(path, "uff.apodization");
  uff.add_numbers(path + "/apodization_vector", {fired.size(), 1}, fired);
}

void add_uff_description(UffOutput& uff, const std::string& path, const Acquisition& acquisition) {
  const Group& group = acquisition.groups.front();
  uff.add_object(path, "uff.channel_data");
  uff.add_number(path + "/sampling_frequency", acquisition.sampling.rate);
  uff.add_number(path + "/initial_time", acquisition.sampling.start_time);
  uff.add_number(path + "/sound_speed", acquisition.sound_speed);
  uff.add_number(path + "/modulation_frequency", acquisition.sampling.mixing_frequency);
  const std::size_t waves = group.transmits.size();
  if (acquisition.frame_rate)
    uff.add_number(path + "/PRF", *acquisition.frame_rate * static_cast<double>(waves));

  const Pulse& pulse = acquisition.pulse;
  uff.add_object(path + "/pulse", "uff.pulse");
  uff.add_number(path + "/pulse/center_frequency", pulse.center_frequency);
  if (pulse.bandwidth)
    uff.add_number(path + "/pulse/fractional_bandwidth", *pulse.bandwidth / pulse.center_frequency);

  add_uff_probe(uff, path + "/probe", group.receivers);
  const std::string sequence = path + "/sequence";
  if (waves > 1) uff.add_object(sequence, "uff.wave", waves);
  for (std::size_t wave = 0; wave < waves; ++wave) {
    const std::string wave_path = waves > 1 ? UffOutput::member(sequence, wave) : sequence;
    add_uff_wave(uff, wave_path, group.transmits[wave], acquisition.sound_speed);
    add_uff_aperture(uff, wave_path + "/apodization", group.transmits[wave], group.receivers);
  }
}

/// The decoded and weighted traces of a frame, in C order (wave, channel, sample).
std::vector<std::complex<float>> uff_traces(const Acquisition& acquisition,
                                            std::span<const std::byte> frame) {
  const RawLayout& raw = acquisition.raw;
  const std::size_t samples = raw.samples;
  std::vector<std::complex<float>> stored(raw.frame_samples);
  for (std::size_t index = 0; index < stored.size(); ++index) stored[index] = load_sample(raw, frame, index);

  std::vector<std::complex<float>> traces;
  const auto add_to_last = [&](int channel, int event, double weight) {
    const std::complex<float>* from = &stored[raw.trace_start(channel, event)];
    std::complex<float>* to = &traces[traces.size() - samples];
    for (std::size_t sample = 0; sample < samples; ++sample)
      to[sample] += static_cast<float>(weight) * from[sample];
  };
  for (const Transmit& transmit : acquisition.groups.front().transmits) {
    for (const Receiver& receiver : acquisition.groups.front().receivers) {
      traces.resize(traces.size() + samples);
      const std::vector<double> weights = decoding_weights(acquisition.code, acquisition.decode_matrix,
                                                           raw.events, transmit.event + receiver.event);
      for (int event = 0; event < raw.events; ++event) {
        if (weights[event] != 0)
          add_to_last(receiver.channel, event, transmit.weight * receiver.weight * weights[event]);
      }
    }
  }
  return traces;
}

}  // namespace

void write_uff_channel_data(PendingFile& file, const ChannelData& data) {
  const std::size_t frames = data.frames;
  const Acquisition& acquisition = data.source.acquisition();
  if (const char* obstacle = beyond_uff(acquisition)) {
    throw InputError("cannot write {}: UFF cannot describe {}", file.target().string(), obstacle);
  }
  const Group& group = acquisition.groups.front();
  const std::vector<hsize_t> shape{frames, group.transmits.size(), group.receivers.size(),
                                   static_cast<hsize_t>(acquisition.raw.samples)};
  const std::size_t frame_values = shape[1] * shape[2] * shape[3];
  UffOutput uff(file, shape[1], frames * frame_values * sizeof(float) * (acquisition.raw.complex ? 2 : 1));
  add_uff_description(uff, "/channel_data", acquisition);
  const auto part_offsets = uff.reserve("/channel_data/data", shape, acquisition.raw.complex);
  uff.close();

  std::vector<std::byte> raw(acquisition.raw.frame_bytes());
  std::vector<float> values(frame_values);
  const auto bytes = std::as_bytes(std::span(values));
  for (std::size_t frame = 0; frame < frames; ++frame) {
    data.source.read(data.first_frame + frame, raw);
    const auto traces = uff_traces(acquisition, raw);
    for (std::size_t part = 0; part < part_offsets.size(); ++part) {
      std::ranges::transform(traces, values.begin(),
                             [&](auto value) { return part == 0 ? value.real() : value.imag(); });
      file.write_at(part_offsets[part] + frame * bytes.size(), bytes);
    }
  }
}

}  // namespace glbeam::io
