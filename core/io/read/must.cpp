// MUST and PyMUST: an array (sample, element, ...) beside a struct of parameters, both under any names.
// Time zero is the zero of the transmit delays. Positions are MUST's own, so a convex array has its ends at z
// = 0.
#include <cmath>

#include "core/io/read/listed_probe.hpp"
#include "core/io/read/receive_frequency.hpp"
#include "core/schemes/waves.hpp"

namespace glbeam::io {
namespace {

constexpr double must_default_sound_speed = 1540;
constexpr std::size_t must_fewest_samples = 16;

std::string must_lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

// MUST ignores the case of field names.
class MustFields {
 public:
  explicit MustFields(NodePtr owner) : node(std::move(owner)), names_(node->names()) {}

  /// The name as the file spells it.
  std::string operator()(const std::string& name) const {
    const auto found = std::ranges::find(names_, must_lower_case(name), must_lower_case);
    return found == names_.end() ? name : *found;
  }
  [[nodiscard]] bool has(const std::string& name) const { return node->find((*this)(name)) != nullptr; }
  [[nodiscard]] std::optional<double> number(const std::string& name) const {
    return node->optional_number((*this)(name));
  }

  NodePtr node;

 private:
  std::vector<std::string> names_;
};

std::optional<MustFields> find_must_parameters(const NodePtr& root) {
  std::vector<std::string> names = root->names();
  std::stable_partition(names.begin(), names.end(),
                        [](const std::string& name) { return must_lower_case(name) == "param"; });
  for (const std::string& name : names) {
    const NodePtr node = root->find(name);
    if (!node) continue;
    MustFields fields(node);
    const int marks = fields.has("fs") + fields.has("fc") + fields.has("TXdelay") + fields.has("Nelements");
    if ((fields.has("pitch") && marks >= 1) || (fields.has("elements") && marks >= 2)) return fields;
  }
  return std::nullopt;
}

bool must_passive(const MustFields& param) { return param.number("passive").value_or(0) != 0; }

// The struct's, or a variable of their own, since MUST's functions also take them as an argument.
NodePtr must_delays(const NodePtr& root, const MustFields& param) {
  if (param.has("TXdelay") || param.has("TXangle")) return param.node->find(param("TXdelay"));
  const MustFields variables(root);
  for (const char* name : {"TXdelay", "TXdelays", "txdel", "delays", "delaysTX", "dels"}) {
    if (variables.has(name)) return root->find(variables(name));
  }
  throw MissingField("{} is missing; expected it, or TXangle", param.node->path_to("TXdelay"));
}

// The variables that may be channel data, the likeliest first.
std::vector<std::string> must_data_names(const NodePtr& root, const MustFields& param) {
  std::optional<std::size_t> elements;
  if (param.has("Nelements")) elements = param.node->whole(param("Nelements"));
  const NodePtr delays = must_passive(param) ? nullptr : must_delays(root, param);
  std::vector<std::tuple<bool, std::ptrdiff_t, std::string>> ranked;
  for (const std::string& name : root->names()) {
    const NodePtr node = root->find(name);
    const ArrayPtr array = node && node->attribute("MATLAB_class") != "char" ? node->array() : nullptr;
    const std::string lower = must_lower_case(name);
    if (!array || (delays && delays->path() == name)) continue;
    const Shape shape = array->format().reordered(array->shape());
    if (shape.size() < 2 || shape.size() > 4 || shape[0] < must_fewest_samples || shape[1] < 2) continue;
    if (shape[1] != elements.value_or(shape[1])) continue;
    const bool named =
        lower.find("rf") != std::string::npos || lower.starts_with("iq") || lower.starts_with("sig");
    ranked.emplace_back(!named, -static_cast<std::ptrdiff_t>(count_of(shape)), name);
  }
  if (ranked.empty()) {
    throw MissingField("{} holds MUST parameters, but no variable is an array of samples x {}elements",
                       param.node->path(), elements ? fmt::format("{} ", *elements) : "");
  }
  std::ranges::sort(ranked);
  std::vector<std::string> names;
  names.reserve(ranked.size());
  for (const auto& entry : ranked) names.push_back(std::get<2>(entry));
  return names;
}

// A MATLAB matrix with `columns` columns, or its transpose, as rows.
std::vector<std::vector<double>> must_rows(const NodePtr& node, std::size_t columns) {
  const ArrayFormat format = node->require_array("")->format();
  const std::vector<double> values = node->numbers("");
  const Shape seen = format.reordered(format.shape);
  if (seen.empty() || seen.size() > 2 || (seen.back() != columns && seen.front() != columns)) {
    throw InputError("{} is {}; expected a value for each of {} elements", node->path(), format.text(),
                     columns);
  }
  const bool adjacent = (seen.back() == columns) == (format.reversed_axes == 0);
  std::vector<std::vector<double>> rows(values.size() / columns, std::vector<double>(columns));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      rows[row][column] = values[adjacent ? row * columns + column : column * rows.size() + row];
    }
  }
  return rows;
}

Probe must_probe(const MustFields& param, std::size_t elements) {
  if (param.has("elements")) {
    // The second row is z for a single file of elements, and y for a matrix.
    const auto rows = must_rows(param.node->require(param("elements")), elements);
    std::vector<double> values = rows.front();
    values.resize(5 * elements);  // With angles of 0, since a flat probe of MUST's faces +z.
    const bool single_file =
        std::ranges::adjacent_find(rows.front(), std::greater_equal()) == rows.front().end();
    for (std::size_t row = 1; row < std::min<std::size_t>(rows.size(), 3); ++row) {
      std::ranges::copy(rows[row], &values[(single_file && rows.size() == 2 ? 2 : row) * elements]);
    }
    return oriented_probe(values, elements);
  }
  const double pitch = param.node->positive(param("pitch"));
  if (!param.has("radius") || std::isinf(param.node->numbers(param("radius"), 1).front())) {
    return linear_probe(static_cast<int>(elements), pitch);
  }
  const double radius = param.node->positive(param("radius"));
  // MUST's pitch is the chord from one element to the next.
  Probe probe =
      convex_probe(static_cast<int>(elements), 2 * radius * std::asin(pitch / (2 * radius)), radius);
  const double end = probe.front().position.z;
  for (Element& element : probe) element.position.z -= end;
  return probe;
}

// A row for each event, or one for all; an empty row if there are no weights.
std::vector<std::vector<double>> must_weights(const MustFields& param, std::size_t elements) {
  const NodePtr weights = param.node->find(param("TXapodization"));
  if (!weights) return {{}};
  if (count_of(weights->require_array("")->shape()) == 1) return {weights->numbers_or_one("", elements)};
  return must_rows(weights, elements);
}

std::size_t must_event_count(const NodePtr& root, const MustFields& param, std::size_t elements) {
  if (must_passive(param)) return 1;
  const NodePtr delays = must_delays(root, param);
  const std::size_t waves =
      delays ? must_rows(delays, elements).size() : param.node->numbers(param("TXangle")).size();
  const std::size_t weights = must_weights(param, elements).size();
  if (waves != weights && std::min(waves, weights) != 1) {
    throw InputError("{} has {} rows; expected one, or one for each of {} transmits",
                     param.node->path_to("TXapodization"), weights, waves);
  }
  return std::max(waves, weights);
}

std::vector<ListedEvent> must_events(const NodePtr& root, const MustFields& param, const Probe& probe,
                                     const Recording& recording) {
  if (must_passive(param)) return {{.wave = light_pulse(0)}};
  const auto weights = must_weights(param, probe.size());
  std::vector<ListedEvent> events(recording.acquisition.raw.events);
  for (std::size_t event = 0; event < events.size(); ++event)
    events[event].weights = weights[event % weights.size()];
  if (const NodePtr delays = must_delays(root, param)) {
    const auto rows = must_rows(delays, probe.size());
    for (std::size_t event = 0; event < events.size(); ++event)
      events[event].times = rows[event % rows.size()];
    return events;
  }
  const std::vector<double> angles = param.node->numbers_or_one(param("TXangle"), events.size());
  for (std::size_t event = 0; event < events.size(); ++event) {
    if (!(std::abs(angles[event]) < pi / 2)) {
      throw InputError("{} is {}; expected radians between -pi/2 and pi/2", param.node->path_to("TXangle"),
                       angles[event]);
    }
    const Transmit wave = plane_wave(active_elements(probe, events[event].weights), steering(angles[event]),
                                     recording.wavelength());
    events[event].wave = first_firing_at(wave, probe, 0, recording.acquisition.sound_speed);
  }
  return events;
}

Samples must_samples(const Request& request, const MustFields& param, const std::string& name) {
  if (request.samples) return *request.samples;
  const ArrayPtr array = request.root->require_array(name);
  const Shape seen = array->format().reordered(array->shape());
  std::vector<Role> roles{Role::sample, Role::channel, Role::event, Role::frame};
  if (seen.size() == 3 && must_event_count(request.root, param, seen[1]) == 1) roles[2] = Role::frame;
  roles.resize(seen.size());
  return {array, name, array->format().reordered(roles)};
}

void report_unused_must_fields(const MustFields& param, Recording& recording) {
  const auto is_set = [&](const char* name) {
    const NodePtr field = param.node->find(param(name));
    return field && field->array() &&
           std::ranges::any_of(field->numbers(""), [](double value) { return value != 0; });
  };
  if (is_set("RXdelay"))
    throw InputError("{} is not all 0; receive delays are not supported", param.node->path_to("RXdelay"));
  if (is_set("TXfreqsweep")) {
    recording.warn("{} is set, but the chirp is not compressed; a TOML description can state it",
                   param.node->path_to("TXfreqsweep"));
  }
  if (is_set("RXangle"))
    recording.note("{} is not used: the receive aperture is not steered", param.node->path_to("RXangle"));
  if (is_set("fnumber")) {
    recording.note("{} is not used; for MUST's receive aperture, give --f-number {:g} --window uniform",
                   param.node->path_to("fnumber"), param.node->numbers(param("fnumber")).front());
  }
  if (is_set("fc") && is_set("f0") && param.number("fc") != param.number("f0")) {
    recording.note(
        "{} differs from fc, which is taken as the echoes' frequency; --center-frequency changes that",
        param.node->path_to("f0"));
  }
}

}  // namespace

std::optional<Recording> read_must(const Request& request) {
  const auto found = find_must_parameters(request.root);
  if (!found) return std::nullopt;
  const MustFields& param = *found;
  const std::vector<std::string> names =
      request.samples ? std::vector{request.samples->name()} : must_data_names(request.root, param);
  const Choice choice(names, request.settings);
  const Samples samples = must_samples(request, param, names[choice.index]);
  const std::size_t elements = samples.length(Role::channel);
  if (param.has("Nelements"))
    samples.expect(Role::channel, param.node->whole(param("Nelements")), param.node->path_to("Nelements"));
  samples.expect(Role::event, must_event_count(request.root, param, elements),
                 "the transmit delays or angles");

  Frames frames = array_frames(samples);
  const Stated frequency = Stated::in(param.node, param(param.has("fc") || !param.has("f0") ? "fc" : "f0"));
  const auto mixing = frequency.value ? frequency.value : request.settings.beamform.center_frequency;
  if (frames.layout.complex && !mixing)
    throw InputError("{} is missing, and IQ data needs it; give --center-frequency", frequency.field);
  Stated speed = Stated::in(param.node, param("c"));
  const bool default_speed = !speed.value && !request.settings.beamform.sound_speed;
  if (default_speed) speed.value = must_default_sound_speed;
  const Sampling sampling{param.node->positive(param("fs")), 0, mixing.value_or(0)};
  Recording recording(std::move(frames), sampling, speed, frequency, request.settings);
  if (default_speed) {
    recording.acquisition.reader_inputs.sound_speed = true;
    recording.note("{} is missing; MUST's default of {} m/s is used", speed.field, must_default_sound_speed);
  }
  if (const auto percent = param.number("bandwidth")) recording.set_relative_bandwidth(*percent / 100);
  report_unused_must_fields(param, recording);

  const ListedProbe probe(must_probe(param, elements));
  std::vector<ListedEvent> events = must_events(request.root, param, probe.elements(), recording);
  if (has_both_polarities(events)) {
    const double sent = frequency.value.value_or(0);
    set_frequencies({.receive = sent, .transmit = sent, .inversion = Inversion::apart}, request.settings,
                    recording);
  }
  probe.set_sequence(std::move(events), recording);
  if (param.has("t0")) {
    set_start_times(recording.acquisition,
                    param.node->numbers_or_one(param("t0"), recording.acquisition.raw.events));
  }
  const double period = param.number("PRP").value_or(0);
  if (const double rate = param.number("PRF").value_or(period > 0 ? 1 / period : 0); rate > 0) {
    recording.acquisition.frame_rate = rate / recording.acquisition.raw.events;
  }
  choice.report(recording);
  return recording;
}

}  // namespace glbeam::io
