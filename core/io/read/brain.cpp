// BRAIN's exp_data: a list of traces, each with the element that fired and the one that listened.
// Time zero is when the element fires.
#include <cmath>
#include <map>

#include "core/io/read/listed_probe.hpp"
#include "core/model/waves.hpp"

namespace glbeam::io {
namespace {

std::vector<NodePtr> find_brain_structs(const NodePtr& root) {
  std::vector<NodePtr> found;
  for (const std::string& name : root->names()) {
    const NodePtr variable = root->find(name);
    for (std::size_t index = 0; variable && index < variable->item_count(); ++index) {
      const NodePtr item = variable->item(index);
      if (!item || !item->find("tx") || !item->find("rx") || !item->find("array/el_xc")) break;
      found.push_back(item);
    }
  }
  return found;
}

Probe brain_probe(const NodePtr& data) {
  std::vector<double> rows = data->numbers("array/el_xc");
  const std::size_t elements = rows.size();
  for (const char* path : {"array/el_yc", "array/el_zc"}) {
    const std::vector<double> row = data->numbers(path, elements);
    rows.insert(rows.end(), row.begin(), row.end());
  }
  return probe_from_rows(rows, elements);
}

// The element, from 0, of each trace.
std::vector<std::size_t> brain_elements(const NodePtr& data, const char* path, std::size_t traces,
                                        std::size_t elements) {
  std::vector<std::size_t> indices;
  for (const double number : data->numbers(path, traces)) {
    if (!(number >= 1 && number <= static_cast<double>(elements)) || number != std::floor(number)) {
      throw InputError("{} holds {}; expected an element from 1 to {}", data->path_to(path), number,
                       elements);
    }
    indices.push_back(static_cast<std::size_t>(number) - 1);
  }
  return indices;
}

Sampling brain_sampling(const NodePtr& data, std::size_t samples) {
  const std::vector<double> time = data->numbers("time", samples);
  const double step = (time.back() - time.front()) / static_cast<double>(samples - 1);
  for (std::size_t sample = 0; sample < samples; ++sample) {
    if (!(std::abs(time[sample] - time.front() - step * static_cast<double>(sample)) < 0.05 * step)) {
      throw InputError("{} is uneven at sample {}; expected equal steps", data->path_to("time"), sample + 1);
    }
  }
  return {1 / step, time.front()};
}

Stated brain_sound_speed(const NodePtr& data) {
  // More than one coefficient describes a speed that depends on direction.
  const NodePtr harmonics = data->find("material/vel_spherical_harmonic_coeffs");
  if (harmonics && harmonics->numbers("").size() == 1) return Stated::in(harmonics, "");
  return Stated::in(data, "ph_velocity");
}

}  // namespace

std::optional<Recording> read_brain(const Request& request) {
  const std::vector<NodePtr> structs = find_brain_structs(request.root);
  if (structs.empty()) return std::nullopt;
  const Choice choice(structs, request.settings);
  const NodePtr& data = structs[choice.index];
  const Samples samples = request.samples_or(data, "time_data", {Role::frame, Role::channel, Role::sample});
  samples.expect(Role::event, 1, "a list of traces");
  const Probe probe = brain_probe(data);
  const std::size_t traces = samples.length(Role::channel);
  const std::vector<std::size_t> fired = brain_elements(data, "tx", traces, probe.size());
  const std::vector<std::size_t> heard = brain_elements(data, "rx", traces, probe.size());

  std::map<std::size_t, std::size_t> event_of;
  for (const std::size_t element : fired) event_of[element];
  std::size_t events = 0;
  for (auto& entry : event_of) entry.second = events++;

  Frames stored = array_frames(samples);
  const RawLayout layout = stored.layout;
  check_frame_size({events, probe.size(), samples.length(Role::sample)}, layout.sample_bytes());
  std::vector<TraceStart> starts(events * probe.size());
  for (std::size_t trace = 0; trace < traces; ++trace) {
    const std::size_t start = trace * layout.channel_stride;
    starts[event_of[fired[trace]] * probe.size() + heard[trace]] = start;
    // By reciprocity a trace also stands for its mirror image, which a half-matrix capture leaves out.
    if (const auto mirror = event_of.find(heard[trace]); mirror != event_of.end()) {
      TraceStart& other = starts[mirror->second * probe.size() + fired[trace]];
      if (!other) other = start;
    }
  }

  Recording recording(picked_frames(std::move(stored), static_cast<int>(events),
                                    static_cast<int>(probe.size()), layout.samples, std::move(starts)),
                      brain_sampling(data, layout.samples), brain_sound_speed(data),
                      Stated::in(data, "array/centre_freq"), request.settings);
  std::vector<Transmit> transmits;
  transmits.reserve(events);
  for (const auto& entry : event_of)
    transmits.push_back(element_wave(probe[entry.first], recording.wavelength()));
  recording.acquisition.groups = probe_groups(probe, std::move(transmits));
  choice.report(recording);
  return recording;
}

}  // namespace glbeam::io
