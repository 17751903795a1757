// USTB's UFF, as MATLAB and pyuff-ustb write it.
#include <cmath>

#include "core/io/read/receive_frequency.hpp"
#include "core/io/read/spectrum.hpp"
#include "core/io/read/uff_waves.hpp"

namespace glbeam::io {
namespace {

constexpr int uff_deepest_group = 3;

// An array of objects numbers them after its own name. An array of one is that object itself.
std::vector<NodePtr> uff_objects(const NodePtr& node) {
  const std::vector<std::string> names = node->names();
  std::vector<NodePtr> objects;
  for (const std::string& stem :
       {node->path().substr(node->path().rfind('/') + 1), node->attribute("name")}) {
    for (const std::string& name : numbered_names(names, stem + "_*")) objects.push_back(node->require(name));
    if (!objects.empty()) return objects;
  }
  return {node};
}

void find_uff_channel_data(const NodePtr& group, int depth, std::vector<NodePtr>& found) {
  for (const std::string& name : group->names()) {
    const NodePtr node = group->find(name);
    if (!node) continue;
    const std::string kind = node->attribute("class");
    if (kind == "uff.channel_data") {
      for (const NodePtr& object : uff_objects(node)) found.push_back(object);
    } else if (kind.empty() && depth < uff_deepest_group && node->item_count() == 1 &&
               node->names().size() <= 16) {
      find_uff_channel_data(node, depth + 1, found);
    }
  }
}

Probe uff_probe(const NodePtr& probe, const Samples& samples) {
  const std::size_t elements = samples.length(Role::channel);
  if (probe->find("geometry")) return oriented_probe(position_rows(probe, "geometry", elements), elements);
  const auto count = [&](const char* name) { return static_cast<int>(probe->whole(name)); };
  Probe built;
  if (probe->find("N_x") && !probe->find("radius_x")) {
    built = matrix_probe(count("N_x"), count("N_y"), probe->positive("pitch_x"), probe->positive("pitch_y"));
  } else if (probe->find("radius")) {
    built = convex_probe(count("N"), probe->positive("pitch"), probe->positive("radius"));
  } else if (probe->find("N")) {
    built = linear_probe(count("N"), probe->positive("pitch"));
  } else {
    probe->require("geometry");
  }
  samples.expect(Role::channel, built.size(), probe->path());
  return built;
}

// The modulation frequency is the receive frequency if it is far from the pulse's.
StatedFrequencies uff_frequencies(const NodePtr& data, const Acquisition& acquisition) {
  const double sent = Stated::in(data, "pulse/center_frequency").value.value_or(0);
  const double mixing = Stated::in(data, "modulation_frequency").value.value_or(0);
  if (sent == 0 || mixing == 0) return {.receive = sent, .transmit = sent};
  const bool apart = acquisition.raw.complex
                         ? std::abs(sent - mixing) > 0.3 * mixing
                         : Pulse{.center_frequency = mixing, .transmit_frequency = sent}.is_harmonic();
  return {.receive = apart ? mixing : sent, .transmit = sent};
}

void note_unused_uff_fields(const NodePtr& data, const std::vector<NodePtr>& waves, Recording& recording) {
  if (data->optional_number("probe/origin/distance").value_or(0) != 0)
    recording.note("{} is not 0; as in USTB, it does not move the elements", data->path_to("probe/origin"));
  const NodePtr waveform = data->find("pulse/waveform");
  if (waveform && !waveform->require_array("")->format().complex && is_coded(waveform->numbers(""))) {
    recording.warn("{} is a chirp or a code, which is not compressed, so echoes are smeared in depth",
                   data->path_to("pulse/waveform"));
  }
  const double speed = recording.acquisition.sound_speed;
  const std::optional<double> first_event = waves.front()->optional_number("event");
  for (std::size_t index = 0; index < waves.size(); ++index) {
    const double own = Stated::in(waves[index], "sound_speed").value.value_or(speed);
    if (std::abs(own - speed) > 0.5) {
      recording.note("the waves' sound_speed of {:g} m/s is not used; they travel at the data's {:g} m/s",
                     own, speed);
    }
    const std::optional<double> event = waves[index]->optional_number("event");
    if (event && first_event && *event != *first_event + static_cast<double>(index))
      recording.note("the waves' event numbers are not in order; as in USTB, wave n has the data's event n");
  }
}

}  // namespace

std::optional<Recording> read_uff(const Request& request) {
  std::vector<NodePtr> found;
  find_uff_channel_data(request.root, 1, found);
  if (found.empty()) return std::nullopt;
  const Choice choice(found, request.settings);
  const NodePtr& data = found[choice.index];
  const Samples samples =
      request.samples_or(data, "data", {Role::frame, Role::event, Role::channel, Role::sample});
  const std::vector<NodePtr> waves = uff_objects(data->require("sequence"));
  samples.expect(Role::event, waves.size(), data->path_to("sequence"));

  const Sampling sampling{data->positive("sampling_frequency"), data->number("initial_time"),
                          Stated::in(data, "modulation_frequency").value.value_or(0)};
  Recording recording(array_frames(samples), sampling, Stated::in(data, "sound_speed"),
                      Stated::in(data, "pulse/center_frequency"), request.settings);
  StatedFrequencies frequencies = uff_frequencies(data, recording.acquisition);
  if (frequencies.receive > 0) recording.acquisition.pulse.center_frequency = frequencies.receive;
  const ListedProbe probe(uff_probe(data->require("probe"), samples));
  std::vector<ListedEvent> events = uff_events(waves, probe, recording);
  if (has_both_polarities(events)) frequencies.inversion = Inversion::apart;
  set_frequencies(frequencies, request.settings, recording);
  recording.set_relative_bandwidth(data->optional_number("pulse/fractional_bandwidth"));
  probe.set_sequence(std::move(events), recording);
  note_unused_uff_fields(data, waves, recording);
  if (const double rate = data->optional_number(data->find("PRF") ? "PRF" : "prf").value_or(0); rate > 0) {
    recording.acquisition.frame_rate = rate / static_cast<double>(waves.size());
  }
  choice.report(recording);
  return recording;
}

}  // namespace glbeam::io
