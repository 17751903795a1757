#include "core/simulate/scanner.hpp"

#include <cstdint>
#include <functional>
#include <utility>

#include "core/model/hadamard.hpp"
#include "core/model/parallel.hpp"

namespace glbeam::simulate {
namespace {

constexpr std::size_t lanes = 8;  // Rows are whole multiples of this, so that loops over them vectorise.
using Lanes = std::array<float, lanes>;

void for_each_index_in_parallel(int count, const std::function<void(int)>& work) {
  parallel_for(count, [&](std::size_t index) { work(static_cast<int>(index)); });
}

// Combines `order` rows as the scanner's bias patterns do: the base block, then Sylvester's butterflies.
void hadamard_encode(std::vector<float>& rows, int order) {
  const std::size_t length = rows.size() / order;
  const int base = hadamard_base(order);
  std::vector<float> signs;
  for (int entry = 0; entry < base * base; ++entry) {
    signs.push_back(static_cast<float>(hadamard_sign(base, entry / base, entry % base)));
  }
  std::vector<Lanes> lines(order);
  std::vector<Lanes> events(order);
  for (std::size_t first = 0; first < length; first += lanes) {
    for (int row = 0; row < order; ++row)
      std::memcpy(&lines[row], &rows[row * length + first], sizeof(Lanes));
    for (int block = 0; block < order; block += base) {
      for (int row = 0; row < base; ++row) {
        Lanes sum{};
        for (int column = 0; column < base; ++column) {
          for (std::size_t i = 0; i < lanes; ++i)
            sum[i] += signs[row * base + column] * lines[block + column][i];
        }
        events[block + row] = sum;
      }
    }
    for (int span = base; span < order; span *= 2) {
      for (int block = 0; block < order; block += 2 * span) {
        for (int row = block; row < block + span; ++row) {
          const Lanes upper = events[row];
          const Lanes lower = events[row + span];
          for (std::size_t i = 0; i < lanes; ++i) events[row][i] = upper[i] + lower[i];
          for (std::size_t i = 0; i < lanes; ++i) events[row + span][i] = upper[i] - lower[i];
        }
      }
    }
    for (int row = 0; row < order; ++row)
      std::memcpy(&rows[row * length + first], &events[row], sizeof(Lanes));
  }
}

// The demos' format, many times faster than `store_sample`.
void store_int16(std::span<const float> values, float gain, std::byte* destination) {
  std::vector<std::int16_t> rounded(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    const float positive = std::min(std::max(values[index] * gain + 32768.5F, 0.0F), 65535.0F);
    rounded[index] = static_cast<std::int16_t>(static_cast<int>(positive) - 32768);
  }
  std::memcpy(destination, rounded.data(), rounded.size() * sizeof(std::int16_t));
}

}  // namespace

Scanner::Scanner(Rig rig, std::span<const Scatterer> still)
    : rig_(std::move(rig)),
      streams_(rig_.raw.complex || rig_.sampling.pair_gap != 0 ? 2 : 1),
      stream_samples_(rig_.sampling.pair_gap != 0 ? (rig_.raw.samples + 1) / 2 : rig_.raw.samples),
      stream_rate_(rig_.sampling.pair_gap != 0 ? rig_.sampling.rate / 2 : rig_.sampling.rate),
      pulse_(rig_.pulse, stream_rate_) {
  if (still.empty()) return;
  const Arrivals arrivals = scattered_waves(still);
  std::vector<Channel> channels(rig_.raw.channels);
  for_each_index_in_parallel(rig_.raw.channels,
                             [&](int channel) { channels[channel] = listen(channel, still, arrivals); });
  still_ = std::move(channels);
}

void Scanner::level_to(double level, std::span<const Scatterer> moving) {
  Channel traces = listen(rig_.raw.channels / 2, moving, scattered_waves(moving));
  if (rig_.code == Decode::hadamard) hadamard_encode(traces, rig_.raw.events);
  const auto [low, high] = std::ranges::minmax(traces);
  rig_.gain = level / std::max({-low, high, 1e-9F});
}

void Scanner::record(std::span<const Scatterer> moving, std::span<std::byte> frame) const {
  const RawLayout& raw = rig_.raw;
  if (raw.frame_samples > static_cast<std::size_t>(raw.samples) * raw.channels * raw.events) {
    std::ranges::fill(frame, std::byte{0});
  }
  const Arrivals arrivals = scattered_waves(moving);
  for_each_index_in_parallel(raw.channels, [&](int channel) {
    Channel traces = listen(channel, moving, arrivals);
    if (rig_.code == Decode::hadamard) hadamard_encode(traces, raw.events);
    store(channel, traces, frame);
  });
}

std::vector<std::byte> Scanner::record(std::span<const Scatterer> moving) const {
  std::vector<std::byte> frame(rig_.raw.frame_bytes());
  record(moving, frame);
  return frame;
}

std::size_t Scanner::stream_start(int event, int stream) const {
  const std::size_t length = (stream_samples_ + 2 * pulse_.margin() + lanes - 1) / lanes * lanes;
  return (static_cast<std::size_t>(event) * streams_ + stream) * length + pulse_.margin();
}

Scanner::Arrivals Scanner::scattered_waves(std::span<const Scatterer> scatterers) const {
  Arrivals arrivals(rig_.shots.size(), std::vector<Arrival>(scatterers.size()));
  for_each_index_in_parallel(static_cast<int>(rig_.shots.size()), [&](int shot) {
    for (std::size_t index = 0; index < scatterers.size(); ++index) {
      Arrival& arrival = arrivals[shot][index];
      arrival = incident_wave(rig_, rig_.shots[shot], scatterers[index].position);
      arrival.amplitude *= static_cast<float>(scatterers[index].amplitude);
    }
  });
  return arrivals;
}

Scanner::Channel Scanner::listen(int channel, std::span<const Scatterer> scatterers,
                                 const Arrivals& arrivals) const {
  Channel traces =
      still_.empty() ? Channel(stream_start(rig_.raw.events, 0) - pulse_.margin()) : still_[channel];
  struct Return {
    std::size_t scatterer;
    double samples;  ///< The way back, less the start of the recording.
    float sensitivity;
  };
  std::vector<Return> returns;
  int listeners = -1;
  for (const EchoPath& path : rig_.paths) {
    if (std::exchange(listeners, path.listeners) != path.listeners) {
      returns.clear();
      for (const Patch& patch : rig_.listeners[listeners][channel]) {
        for (std::size_t index = 0; index < scatterers.size(); ++index) {
          const Leg leg(rig_, patch, scatterers[index].position);
          const double time = leg.length / rig_.sound_speed - rig_.sampling.start_time;
          returns.push_back({index, time * stream_rate_, static_cast<float>(leg.sensitivity)});
        }
      }
    }
    for (int stream = 0; stream < streams_; ++stream) {
      float* trace = &traces[stream_start(path.event, stream)];
      const double lag = stream * rig_.sampling.pair_gap;
      const bool imaginary = stream == 1 && rig_.raw.complex;
      for (const Return& echo : returns) {
        const Arrival& arrival = arrivals[path.shot][echo.scatterer];
        const std::complex<float> size =
            arrival.amplitude * (static_cast<float>(path.sign) * echo.sensitivity);
        pulse_.add(trace, stream_samples_, (arrival.time - lag) * stream_rate_ + echo.samples,
                   imaginary ? std::complex(size.imag(), -size.real()) : size);
      }
    }
  }
  return traces;
}

void Scanner::store(int channel, const Channel& traces, std::span<std::byte> frame) const {
  const RawLayout& raw = rig_.raw;
  const Sampling& sampling = rig_.sampling;
  std::vector<Complex> mixer(raw.complex ? raw.samples : 0);
  for (std::size_t sample = 0; sample < mixer.size(); ++sample) {
    mixer[sample] = phasor(-sampling.mixing_frequency *
                           (sampling.start_time + static_cast<double>(sample) / sampling.rate));
  }
  for (int event = 0; event < raw.events; ++event) {
    const std::size_t start = raw.trace_start(channel, event);
    const float* first = &traces[stream_start(event, 0)];
    const float* second = &traces[stream_start(event, streams_ - 1)];
    if (raw.kind == SampleKind::int16 && streams_ == 1) {
      store_int16({first, first + raw.samples}, static_cast<float>(rig_.gain),
                  &frame[start * raw.sample_bytes()]);
      continue;
    }
    for (int sample = 0; sample < raw.samples; ++sample) {
      const float* stream = sample % 2 == 0 ? first : second;
      const Complex value =
          raw.complex ? Complex(first[sample], second[sample]) * mixer[sample] : stream[sample / streams_];
      store_sample(raw, frame, start + sample, value * rig_.gain);
    }
  }
}

}  // namespace glbeam::simulate
