// zea's HDF5 files, with tracks (from 0.1) or without (legacy). A transmit's delays count from its first
// firing, and its samples from its own initial time. So does the phase of IQ data, so the clock starts at the
// first sample.
#include <cmath>
#include <numeric>

#include "core/io/read/listed_probe.hpp"
#include "core/io/read/spectrum.hpp"
#include "core/model/waves.hpp"

namespace glbeam::io {
namespace {

constexpr double zea_waveform_rate = 250e6;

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

// Where the echoes lie: in harmonic imaging that is the demodulation frequency, not the pulse's.
Stated zea_echo_frequency(const NodePtr& scan, std::size_t events) {
  for (const char* name : {"demodulation_frequency", "center_frequency"}) {
    if (!scan->find(name)) continue;
    const std::vector<double> values = scan->numbers_or_one(name, events);
    const auto [low, high] = std::ranges::minmax(values);
    if (high == 0) continue;
    if (!(low > 0 && high < 1.001 * low)) {
      throw InputError("{} runs from {:g} to {:g} Hz; expected one frequency for all transmits",
                       scan->path_to(name), low, high);
    }
    return {low, scan->path_to(name)};
  }
  return {std::nullopt, scan->path_to("center_frequency")};
}

std::vector<double> zea_peak_times(const NodePtr& scan, std::size_t events, Recording& recording) {
  std::vector<double> times(events);
  const NodePtr stored = scan->find("waveforms_two_way");
  if (!stored) {
    recording.note(
        "{} is missing, so the pulse is taken to peak as it is fired; zea assumes one period later, which is "
        "--time-offset {:.3g}",
        scan->path_to("waveforms_two_way"), 1e6 / recording.acquisition.pulse.center_frequency);
    return times;
  }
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
  const std::vector<double> carriers =
      scan->find("center_frequency")
          ? scan->numbers_or_one("center_frequency", events)
          : std::vector<double>(events, recording.acquisition.pulse.center_frequency);
  for (std::size_t event = 0; event < events; ++event) {
    std::size_t index = waveforms.size() == 1 ? 0 : event;
    if (indexed) index = whole_number(indices[event], scan->path_to("tx_waveform_indices"));
    if (index >= waveforms.size()) {
      throw InputError("{} holds {} waveforms; transmit {} needs number {}", stored->path(), waveforms.size(),
                       event, index);
    }
    const double carrier =
        carriers[event] > 0 ? carriers[event] : recording.acquisition.pulse.center_frequency;
    times[event] = envelope_peak(waveforms[index], carrier / zea_waveform_rate) / zea_waveform_rate;
  }
  return times;
}

// How much later an echo comes for passing the lens twice.
double zea_lens_delay(const NodePtr& root, const NodePtr& scan, const Acquisition& acquisition) {
  if (const auto wavelengths = scan->optional_number("lens_correction")) {
    const double frequency = scan->find("center_frequency") ? scan->numbers("center_frequency").front() : 0;
    return 2 * *wavelengths / (frequency > 0 ? frequency : acquisition.pulse.center_frequency);
  }
  const double thickness = root->optional_number("probe/lens_thickness").value_or(0);
  if (thickness == 0) return 0;
  return 2 * thickness * (1 / root->positive("probe/lens_sound_speed") - 1 / acquisition.sound_speed);
}

std::vector<Transmit> zea_transmits(const NodePtr& root, const NodePtr& scan, const ListedProbe& probe,
                                    Recording& recording) {
  const std::size_t events = recording.acquisition.raw.events;
  const std::size_t elements = probe.elements().size();
  const std::vector<double> delays = scan->numbers("t0_delays", events * elements);
  const std::vector<double> weights = scan->find("tx_apodizations")
                                          ? scan->numbers("tx_apodizations", delays.size())
                                          : std::vector<double>(delays.size(), 1);
  const std::vector<double> initial_times = scan->numbers_or_one("initial_times", events);
  const std::vector<double> peak_times = zea_peak_times(scan, events, recording);
  const double lens_delay = zea_lens_delay(root, scan, recording.acquisition);
  std::vector<Transmit> transmits;
  for (std::size_t event = 0; event < events; ++event) {
    const auto row = std::span(delays).subspan(event * elements, elements);
    const auto row_weights = std::span(weights).subspan(event * elements, elements);
    if (std::ranges::all_of(row_weights, [](double weight) { return weight == 0; })) {
      transmits.push_back(light_pulse(lens_delay / 2 - initial_times[event]));
      continue;
    }
    transmits.push_back(probe.wave({row.begin(), row.end()}, row_weights, recording));
    transmits.back().time_zero += peak_times[event] + lens_delay - initial_times[event];
  }
  return transmits;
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
  const std::size_t elements = samples.length(Role::channel);
  Frames frames = array_frames(samples);
  validate(frames.layout);

  const Stated frequency = zea_echo_frequency(scan, events);
  if (frames.layout.complex && !frequency.value) scan->positive("demodulation_frequency");
  Recording recording(std::move(frames),
                      {scan->positive("sampling_frequency"), 0, frequency.value.value_or(0)},
                      Stated::in(scan, "sound_speed"), frequency, request.settings);

  const NodePtr owner =
      scan->find("probe_geometry") || !request.root->find("probe") ? scan : request.root->find("probe");
  const ListedProbe probe(probe_from_rows(position_rows(owner, "probe_geometry", elements), elements));
  recording.acquisition.groups = probe.groups(zea_transmits(request.root, scan, probe, recording));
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
