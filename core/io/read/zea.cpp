// zea's HDF5 files, with tracks (from 0.1) or without (legacy). A transmit's delays count from its first
// firing, and its samples from its own initial time. So does the phase of IQ data, so the clock starts at the
// first sample.
#include <cmath>
#include <numeric>

#include "core/io/read/listed_probe.hpp"
#include "core/io/read/receive_frequency.hpp"
#include "core/io/read/spectrum.hpp"
#include "core/schemes/waves.hpp"

namespace glbeam::io {
namespace {

constexpr double zea_waveform_rate = 250e6;
// What a lens correction can be, as a path in tissue.
constexpr double zea_thinnest_lens = 0.5e-3;
constexpr double zea_thickest_lens_mm = 3;

// The groups that hold a `scan` and its `data`.
std::vector<NodePtr> find_zea_tracks(const Request& request) {
  const NodePtr& root = request.root;
  std::vector<NodePtr> tracks{root};
  for (const std::string& name : numbered_names(root->names(), "event_*")) tracks.push_back(root->find(name));
  if (const NodePtr all = root->find("tracks")) {
    for (const std::string& name : numbered_names(all->names(), "track_*")) tracks.push_back(all->find(name));
  }
  std::erase_if(tracks, [&](const NodePtr& track) {
    return !track || !track->find("scan") ||
           !track->find(request.samples ? "scan/t0_delays" : "data/raw_data");
  });
  return tracks;
}

// A frequency that the file may give for each transmit. Zeros stand for none.
std::vector<double> zea_frequencies(const NodePtr& scan, const char* name, std::size_t events) {
  return scan->find(name) ? scan->numbers_or_one(name, events) : std::vector<double>(events);
}

// Where the echoes lie: in harmonic imaging that is the demodulation frequency, not the pulse's.
Stated zea_echo_frequency(const NodePtr& scan, std::size_t events) {
  for (const char* name : {"demodulation_frequency", "center_frequency"}) {
    const auto [low, high] = std::ranges::minmax(zea_frequencies(scan, name, events));
    if (high == 0) continue;
    if (!(low > 0 && high < 1.001 * low)) {
      throw InputError("{} runs from {:g} to {:g} Hz; expected one frequency for all transmits",
                       scan->path_to(name), low, high);
    }
    return {low, scan->path_to(name)};
  }
  return {std::nullopt, scan->path_to("center_frequency")};
}

// A demodulation frequency of 0 may mean analytic RF, or a value that was never set. The samples tell.
void settle_zea_mixing(const NodePtr& scan, Recording& recording) {
  const RawLayout& layout = recording.frames.layout;
  if (!layout.complex || !scan->find("demodulation_frequency") ||
      std::ranges::max(scan->numbers("demodulation_frequency")) != 0)
    return;
  std::vector<std::byte> frame(layout.frame_bytes());
  recording.frames.read(0, frame);
  const double cycles = mean_frequency(layout, frame);
  Sampling& sampling = recording.acquisition.sampling;
  if (std::abs(std::remainder(cycles - sampling.mixing_frequency / sampling.rate, 1)) < std::abs(cycles))
    sampling.mixing_frequency = 0;
  recording.note("{} is 0; by their spectrum, the complex samples were {}",
                 scan->path_to("demodulation_frequency"),
                 sampling.mixing_frequency == 0 ? "not demodulated" : "demodulated at the centre frequency");
}

// The pulse of each transmit, after passing the transducer twice; none if the file has none.
std::vector<std::vector<double>> zea_waveforms(const NodePtr& scan, std::size_t events) {
  const NodePtr stored = scan->find("waveforms_two_way");
  if (!stored) return {};
  // Legacy files keep each waveform once, in a group.
  std::vector<std::vector<double>> waveforms;
  if (const ArrayPtr table = stored->array()) {
    const std::vector<double> values = stored->numbers("");
    const std::size_t length = table->shape().empty() ? 1 : table->shape().back();
    for (std::size_t start = 0; start < values.size(); start += length) {
      waveforms.emplace_back(&values[start], &values[start] + length);
    }
  } else {
    for (const std::string& name : stored->names()) waveforms.push_back(stored->numbers(name));
  }
  const bool indexed = !stored->array() && scan->find("tx_waveform_indices");
  const std::vector<double> indices =
      indexed ? scan->numbers("tx_waveform_indices", events) : std::vector<double>();
  std::vector<std::vector<double>> fired;
  for (std::size_t event = 0; event < events; ++event) {
    std::size_t index = waveforms.size() == 1 ? 0 : event;
    if (indexed) index = whole_number(indices[event], scan->path_to("tx_waveform_indices"));
    if (index >= waveforms.size()) {
      throw InputError("{} holds {} waveforms; transmit {} needs number {}", stored->path(), waveforms.size(),
                       event, index);
    }
    check_frame_size({events, waveforms[index].size()}, sizeof(double));
    fired.push_back(waveforms[index]);
  }
  return fired;
}

// Delays each event to the peak of its pulse, and gives its weights the pulse's polarity.
void apply_zea_waveforms(const NodePtr& scan, std::vector<ListedEvent>& events, Recording& recording) {
  const double frequency = recording.acquisition.pulse.center_frequency;
  const std::vector<double> carriers = zea_frequencies(scan, "center_frequency", events.size());
  const auto carrier = [&](std::size_t event) { return carriers[event] > 0 ? carriers[event] : frequency; };
  const auto waveforms = zea_waveforms(scan, events.size());
  if (waveforms.empty()) {
    recording.note(
        "{} is missing, so the pulse is taken to peak as it is fired; zea assumes one period later, which is "
        "--time-offset {:.3g}",
        scan->path_to("waveforms_two_way"), 1e6 / carrier(0));
  } else if (is_coded(waveforms.front())) {
    recording.warn("{} is a chirp or a code, which is not compressed, so echoes are smeared in depth",
                   scan->path_to("waveforms_two_way"));
  }
  for (std::size_t event = 0; event < waveforms.size(); ++event) {
    const double peak = envelope_peak(waveforms[event], carrier(event) / zea_waveform_rate);
    for (double& time : events[event].times) time += peak / zea_waveform_rate;
    if (!is_inverted(waveforms[event], waveforms.front())) continue;
    for (double& weight : events[event].weights) weight = -weight;
  }
}

// zea's converter copies Trans.lensCorrection without its unit, which is wavelengths or mm.
double converted_lens_delay(const NodePtr& correction, double frequency, Recording& recording) {
  const double value = correction->number("");
  const double as_wavelengths = value / frequency;
  const double as_mm = value * 1e-3 / recording.acquisition.sound_speed;
  if (value == 0 || value > zea_thickest_lens_mm) return as_wavelengths;
  const bool mm = value < 2 && as_wavelengths * recording.acquisition.sound_speed < zea_thinnest_lens;
  recording.note("{} is {:.4g}, and is taken to be in {}; if Trans.units was '{}', give --time-offset {:.4g}",
                 correction->path(), value, mm ? "mm" : "wavelengths", mm ? "wavelengths" : "mm",
                 2e6 * (as_mm - as_wavelengths) * (mm ? -1 : 1));
  return mm ? as_mm : as_wavelengths;
}

// How much later an echo comes for passing the lens once.
double zea_lens_delay(const NodePtr& root, const NodePtr& scan, Recording& recording) {
  const Acquisition& acquisition = recording.acquisition;
  // Where there is a correction, lens_thickness was made up from it, and is no excess over tissue.
  for (const NodePtr& correction : {scan->find("lens_correction"), root->find("custom/lens_correction")}) {
    if (!correction) continue;
    const double sent = zea_frequencies(scan, "center_frequency", acquisition.raw.events).front();
    const double frequency = Stated::in(root, "probe/probe_center_frequency")
                                 .value.value_or(sent > 0 ? sent : acquisition.pulse.center_frequency);
    return converted_lens_delay(correction, frequency, recording);
  }
  const double thickness = root->optional_number("probe/lens_thickness").value_or(0);
  if (thickness == 0) return 0;
  return recording.set_lens(thickness, root->positive("probe/lens_sound_speed"));
}

// Of each event; empty if element k is on channel k.
std::vector<std::vector<int>> zea_receive_elements(const NodePtr& scan, const RawLayout& raw,
                                                   std::size_t elements) {
  std::vector<std::vector<int>> rows(raw.events);
  const NodePtr stored = scan->find("rx_aperture_indices");
  if (!stored) return rows;
  const std::vector<double> indices = stored->numbers("", rows.size() * raw.channels);
  for (std::size_t index = 0; index < indices.size(); ++index) {
    const double element = indices[index];
    if (!(element >= unused_channel && element < static_cast<double>(elements)) ||
        element != std::floor(element)) {
      throw InputError("{} holds {}; expected an element from 0 to {}, or -1 for none", stored->path(),
                       element, elements - 1);
    }
    rows[index / raw.channels].push_back(static_cast<int>(element));
  }
  return rows;
}

std::vector<ListedEvent> zea_events(const NodePtr& root, const NodePtr& scan, std::size_t elements,
                                    Recording& recording) {
  const std::size_t count = recording.acquisition.raw.events;
  const std::vector<double> delays = scan->numbers("t0_delays", count * elements);
  const std::vector<double> weights = scan->find("tx_apodizations")
                                          ? scan->numbers("tx_apodizations", delays.size())
                                          : std::vector<double>(delays.size(), 1);
  const std::vector<double> initial_times = scan->numbers_or_one("initial_times", count);
  const double lens_delay = zea_lens_delay(root, scan, recording);
  auto receive_elements = zea_receive_elements(scan, recording.acquisition.raw, elements);
  std::vector<ListedEvent> events(count);
  for (std::size_t index = 0; index < count; ++index) {
    ListedEvent& event = events[index];
    for (std::size_t entry = index * elements; entry < (index + 1) * elements; ++entry) {
      event.times.push_back(delays[entry] + 2 * lens_delay - initial_times[index]);
      event.weights.push_back(weights[entry]);
    }
    if (std::ranges::all_of(event.weights, [](double weight) { return weight == 0; }))
      event.wave = light_pulse(lens_delay - initial_times[index]);
    event.receive_elements = std::move(receive_elements[index]);
  }
  apply_zea_waveforms(scan, events, recording);
  return events;
}

StatedFrequencies zea_stated_frequencies(const NodePtr& root, const NodePtr& scan, double receive,
                                         const Acquisition& acquisition) {
  const std::vector<double> sent = zea_frequencies(scan, "center_frequency", acquisition.raw.events);
  const double probe = root->optional_number("probe/probe_center_frequency").value_or(0);
  return {.receive = receive,
          .transmit = std::ranges::min(sent, {}, [&](double each) { return std::abs(each - receive); }),
          .follows_rate =
              !acquisition.raw.complex && std::abs(4 * receive / acquisition.sampling.rate - 1) < 0.01,
          .probe = probe,
          .probe_band_top =
              probe * (1 + root->optional_number("probe/probe_bandwidth_percent").value_or(0) / 200)};
}

ListedProbe zea_probe(const NodePtr& root, const NodePtr& scan, const Samples& samples) {
  const NodePtr owner = scan->find("probe_geometry") || !root->find("probe") ? scan : root->find("probe");
  const std::size_t elements = count_of(owner->require_array("probe_geometry")->shape()) / 3;
  if (!scan->find("rx_aperture_indices"))
    samples.expect(Role::channel, elements, "probe_geometry, since there are no rx_aperture_indices");
  return ListedProbe(probe_from_rows(position_rows(owner, "probe_geometry", elements), elements));
}

}  // namespace

std::optional<Recording> read_zea(const Request& request) {
  const std::vector<NodePtr> tracks = find_zea_tracks(request);
  if (tracks.empty()) return std::nullopt;
  const Choice choice(tracks, request.settings);
  const NodePtr scan = tracks[choice.index]->require("scan");
  const Samples samples =
      request.samples_or(tracks[choice.index], "data/raw_data",
                         {Role::frame, Role::event, Role::sample, Role::channel, Role::iq});
  const std::size_t events = samples.length(Role::event);
  Frames frames = array_frames(samples);
  validate(frames.layout);

  const Stated frequency = zea_echo_frequency(scan, events);
  if (frames.layout.complex && !frequency.value) scan->positive("demodulation_frequency");
  Recording recording(std::move(frames),
                      {scan->positive("sampling_frequency"), 0, frequency.value.value_or(0)},
                      Stated::in(scan, "sound_speed"), frequency, request.settings);

  settle_zea_mixing(scan, recording);
  const ListedProbe probe = zea_probe(request.root, scan, samples);
  std::vector<ListedEvent> sequence = zea_events(request.root, scan, probe.elements().size(), recording);
  if (frequency.value) {
    StatedFrequencies stated =
        zea_stated_frequencies(request.root, scan, *frequency.value, recording.acquisition);
    if (has_both_polarities(sequence)) stated.inversion = Inversion::apart;
    set_frequencies(stated, request.settings, recording);
  }
  probe.set_sequence(std::move(sequence), recording);
  if (scan->find("time_to_next_transmit")) {
    std::vector<double> intervals = scan->numbers("time_to_next_transmit");
    intervals.resize(events, NAN);
    const double period = std::accumulate(intervals.begin(), intervals.end(), 0.0);
    if (period > 0 && std::isfinite(period)) recording.acquisition.frame_rate = 1 / period;
  }
  choice.report(recording);
  return recording;
}

}  // namespace glbeam::io
