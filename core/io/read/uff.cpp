// USTB's UFF, as MATLAB and pyuff-ustb write it. At time zero, less its delay, a wave passes the origin.
#include <cmath>

#include "core/io/read/listed_probe.hpp"
#include "core/model/aperture.hpp"
#include "core/model/waves.hpp"

namespace glbeam::io {
namespace {

constexpr int uff_deepest_group = 3;
constexpr double uff_line_f_number = 2;

enum class UffWavefront : std::size_t { plane, spherical, photoacoustic };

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
  if (probe->find("geometry")) return probe_from_rows(position_rows(probe, "geometry", elements), elements);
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

Probe uff_active_elements(const NodePtr& wave, const Probe& probe) {
  const NodePtr listed = wave->find("apodization/apodization_vector");
  if (!listed) return probe;
  const std::vector<double> weights = listed->numbers_or_one("", probe.size());
  Probe active;
  for (std::size_t element = 0; element < probe.size(); ++element) {
    if (weights[element] != 0) active.push_back(probe[element]);
  }
  return active;
}

Transmit uff_transmit(const NodePtr& wave, const ListedProbe& probe, Recording& recording) {
  const double speed = recording.acquisition.sound_speed;
  const double time = -wave->optional_number("delay").value_or(0);
  const auto wavefront =
      wave->find("wavefront") ? static_cast<UffWavefront>(wave->whole("wavefront")) : UffWavefront::spherical;
  if (wavefront == UffWavefront::photoacoustic) return light_pulse(time);
  if (wavefront > UffWavefront::photoacoustic) {
    throw InputError("{} is {}; expected 0, 1 or 2", wave->path_to("wavefront"), wave->whole("wavefront"));
  }

  const Vec3 direction = steering(wave->optional_number("source/azimuth").value_or(0),
                                  wave->optional_number("source/elevation").value_or(0));
  const Probe active = uff_active_elements(wave, probe.elements());
  const bool located = wave->find("source/distance") != nullptr;
  // Some converters mark a plane wave only by its endless distance.
  if (wavefront == UffWavefront::plane ||
      (located && std::isinf(wave->numbers("source/distance", 1).front()))) {
    return passing(plane_wave(active, direction, recording.wavelength()), Vec3(0), time, speed);
  }
  if (probe.row_column()) {
    throw InputError("{} is spherical, but the probe is row-column; expected plane waves", wave->path());
  }
  const Vec3 source = direction * (located ? wave->number("source/distance") : 0);
  // A source on the face has a z of either sign after rounding, and counts as lying ahead.
  const double sign = source.z < -Aperture::length_tolerance ? -1 : 1;
  if (sign < 0 && source.z >= -1e-3) {
    recording.note(
        "some sources lie less than 1 mm behind the origin, which USTB's versions time differently; "
        "they are taken as diverging, as recent ones do");
  }
  return passing(point_wave(active, source, recording.wavelength()), source,
                 time + sign * glm::length(source) / speed, speed);
}

// A scan that moves its focus along the probe at one depth moves its aperture too, which files rarely state.
// With the whole probe in its place, each beam would add echoes from where it never went.
void narrow_uff_scan_lines(std::vector<Transmit>& transmits, const Probe& probe, Recording& recording) {
  const auto depth = [&](const Transmit& line) {
    return glm::distance(line.source, nearest_element(probe, line.source).position);
  };
  const auto range = [](const Transmit& line) { return glm::length(line.source); };
  const auto constant = [&](const auto& measure) {
    const auto [low, high] = std::ranges::minmax(transmits, {}, measure);
    return measure(high) < 1.01 * measure(low);
  };
  if (!std::ranges::all_of(transmits, &Transmit::converging) || !constant(depth) || constant(range)) return;
  const double speed = recording.acquisition.sound_speed;
  for (Transmit& line : transmits) {
    const Vec3 middle = nearest_element(probe, line.source).position;
    const double reach = depth(line) / (2 * uff_line_f_number);
    Probe active = probe;
    std::erase_if(active,
                  [&](const Element& element) { return glm::distance(element.position, middle) > reach; });
    line = passing(point_wave(active, line.source, recording.wavelength()), line.source,
                   arrival_time(line, line.source, speed), speed);
  }
  recording.note(
      "the waves have no apodization_vector, so each scan line is taken to be fired at f-number {}",
      uff_line_f_number);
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
  Frames frames = array_frames(samples);
  Stated frequency = Stated::in(data, "pulse/center_frequency");
  // Harmonic echoes lie far from the pulse that was sent.
  if (frames.layout.complex && sampling.mixing_frequency > 0 && frequency.value &&
      std::abs(*frequency.value - sampling.mixing_frequency) > 0.3 * sampling.mixing_frequency) {
    frequency.value = sampling.mixing_frequency;
  }
  Recording recording(std::move(frames), sampling, Stated::in(data, "sound_speed"), frequency,
                      request.settings);
  recording.set_relative_bandwidth(data->optional_number("pulse/fractional_bandwidth"));

  const ListedProbe probe(uff_probe(data->require("probe"), samples));
  std::vector<Transmit> transmits;
  transmits.reserve(waves.size());
  for (const NodePtr& wave : waves) transmits.push_back(uff_transmit(wave, probe, recording));
  if (!waves.front()->find("apodization/apodization_vector"))
    narrow_uff_scan_lines(transmits, probe.elements(), recording);
  recording.acquisition.groups = probe.groups(std::move(transmits));
  if (const double rate = data->optional_number("PRF").value_or(0); rate > 0) {
    recording.acquisition.frame_rate = rate / static_cast<double>(waves.size());
  }
  choice.report(recording);
  return recording;
}

}  // namespace glbeam::io
