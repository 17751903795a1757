// BRAIN's exp_data: a list of traces, each with the element that fired and the one that listened.
// Time zero is when the element fires.
#include <cmath>
#include <map>

#include "core/io/read/listed_probe.hpp"
#include "core/io/read/wedge.hpp"
#include "core/schemes/waves.hpp"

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

// The centres of the elements are el_xc and so on; the middles of two edges are el_x1 and el_x2.
std::vector<Vec3> brain_points(const NodePtr& array, char suffix) {
  const std::size_t elements = array->numbers("el_xc").size();
  if (elements > max_channels)
    throw InputError("the probe has {} elements; the limit is {}", elements, max_channels);
  std::vector<Vec3> points(elements);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = fmt::format("el_{}{}", "xyz"[axis], suffix);
    const std::vector<double> values = array->numbers(name, elements);
    for (std::size_t element = 0; element < elements; ++element) {
      if (suffix == 'c' && !std::isfinite(values[element]))
        throw InputError("{} holds {}; expected finite numbers", array->path_to(name), values[element]);
      points[element][axis] = values[element];
    }
  }
  return points;
}

Probe brain_probe(const NodePtr& array) {
  const std::vector<Vec3> centres = brain_points(array, 'c');
  for (const char* name : {"el_x1", "el_y1", "el_z1", "el_x2", "el_y2", "el_z2"}) {
    if (!array->find(name) || array->numbers(name).size() != centres.size())
      return probe_from_positions(centres);
  }
  std::vector<Vec3> one = brain_points(array, '1');
  std::vector<Vec3> other = brain_points(array, '2');
  for (std::size_t element = 0; element < centres.size(); ++element) {
    one[element] -= centres[element];
    other[element] -= centres[element];
  }
  return probe_from_faces(centres, one, other);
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
  if (harmonics && count_of(harmonics->require_array("")->shape()) == 1) return Stated::in(harmonics, "");
  const Stated speed = Stated::in(data, "ph_velocity");
  return speed.value || !data->find("material_L_velocity") ? speed : Stated::in(data, "material_L_velocity");
}

// The standoff is the first element's distance from the surface, and grows with x by the sine of angle1.
bool set_brain_wedge(const NodePtr& data, const Probe& probe, Recording& recording) {
  const auto stated = [&](const char* path) {
    return data->find(path) ? Stated::in(data, path).value : std::nullopt;
  };
  const auto number = [&](const char* path) { return data->find(path) ? data->numbers(path).front() : 0; };
  const double angle = number("location/angle1") * pi / 180;
  const Vec3 normal(-std::sin(angle), 0, std::cos(angle));
  const Wedge wedge{probe.front().position + normal * number("location/standoff"),
                    normal,
                    stated("water_velocity").value_or(1480),
                    {stated("material_L_velocity").value_or(recording.acquisition.sound_speed),
                     stated("material_T_velocity")},
                    stated("material_thickness")};
  // A file with one speed may have the water's in place of the specimen's.
  if (number("location/angle2") != 0 || std::abs(wedge.specimen.sound_speed / wedge.sound_speed - 1) < 0.05 ||
      !set_wedge(recording, wedge))
    return false;
  if (!stated("water_velocity"))
    recording.note("there is no {}, so the standoff is taken to be water", data->path_to("water_velocity"));
  for (Group& group : recording.acquisition.groups) {
    for (Transmit& transmit : group.transmits) transmit.time_zero += number("instrument_delay");
  }
  return true;
}

void report_brain_medium(const NodePtr& data, const Probe& probe, const Settings& settings,
                         Recording& recording) {
  const auto values = [&](const char* path) {
    return data->find(path) ? data->numbers(path) : std::vector<double>{0};
  };
  const auto varies = [&](const char* path) {
    recording.warn("{} makes the speed depend on direction, which is not modelled; {:g} m/s is used for all",
                   data->path_to(path), recording.acquisition.sound_speed);
  };
  // BRAIN's own order of preference.
  if (const NodePtr harmonics = data->find("material/vel_spherical_harmonic_coeffs")) {
    if (count_of(harmonics->require_array("")->shape()) > 1) varies("material/vel_spherical_harmonic_coeffs");
  } else if (data->find("vel_elipse")) {
    if (values("vel_elipse").front() != values("vel_elipse").back()) varies("vel_elipse");
  } else if (data->find("vel_poly")) {
    varies("vel_poly");
  }
  std::string layer = std::abs(values("location/standoff").front()) > 0 ? "location/standoff" : "";
  for (const std::string& name : data->names()) {
    if ((name.starts_with("wedge") || name.starts_with("couplant")) && data->find(name)) layer = name;
  }
  if (layer.empty() || (layer == "location/standoff" && set_brain_wedge(data, probe, recording))) return;
  warn_of_unused_wedge(recording, data->path_to(layer), settings);
}

}  // namespace

std::optional<Recording> read_brain(const Request& request) {
  const std::vector<NodePtr> structs = find_brain_structs(request.root);
  if (structs.empty()) return std::nullopt;
  const Choice choice(structs, request.settings);
  const NodePtr& data = structs[choice.index];
  const Samples samples = request.samples_or(data, "time_data", {Role::frame, Role::channel, Role::sample});
  samples.expect(Role::event, 1, "a list of traces");
  const Probe probe = brain_probe(data->require("array"));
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
                                    static_cast<int>(probe.size()), layout.samples, starts),
                      brain_sampling(data, layout.samples), brain_sound_speed(data),
                      Stated::in(data, "array/centre_freq"), request.settings);
  const bool common_source = events == 1 && fired.front() == 0 && traces > 1;
  if (common_source)
    recording.note("{} is always 1, by which BRAIN means that all elements fire at once",
                   data->path_to("tx"));
  std::vector<ListedEvent> sequence;
  for (const auto& [element, row] : event_of) {
    ListedEvent event{.times = std::vector<double>(probe.size(), common_source ? 0 : NAN)};
    event.times[element] = 0;
    if (!common_source) event.wave = element_wave(probe[element], recording.wavelength());
    for (int channel = 0; channel < std::ssize(probe); ++channel)
      event.receive_elements.push_back(starts[row * probe.size() + channel] ? channel : unused_channel);
    sequence.push_back(std::move(event));
  }
  set_sequence(recording.acquisition, probe, std::move(sequence));
  report_brain_medium(data, probe, request.settings, recording);
  choice.report(recording);
  return recording;
}

}  // namespace glbeam::io
