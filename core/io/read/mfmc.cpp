// MFMC, version 2: a list of traces, each with the focal laws that sent and received it. Time zero is the
// zero of the transmit law's delays.
#include <cmath>
#include <map>

#include "core/io/read/mfmc_probes.hpp"
#include "core/io/read/trace_list.hpp"
#include "core/io/read/wedge.hpp"
#include "core/schemes/sequence.hpp"

namespace glbeam::io {
namespace {

using mfmc::PlacedElement;

constexpr int mfmc_deepest_root = 2;
constexpr std::size_t mfmc_most_searched_members = 64;

struct LawEntry {
  PlacedElement which;
  double delay = 0;
  double weight = 1;

  auto operator<=>(const LawEntry&) const = default;
};

using FocalLaw = std::vector<LawEntry>;

// The structure may be a group of a larger file.
void find_mfmc_roots(const NodePtr& group, int depth, std::vector<NodePtr>& found) {
  if (group->attribute("TYPE") == "MFMC") return found.push_back(group);
  if (depth == mfmc_deepest_root || group->item_count() > 1) return;
  const std::vector<std::string> names = group->names();
  if (names.size() > mfmc_most_searched_members) return;
  for (const std::string& name : names) {
    if (const NodePtr member = group->find(name)) find_mfmc_roots(member, depth + 1, found);
  }
}

std::vector<NodePtr> mfmc_sequences(const std::vector<NodePtr>& roots) {
  std::vector<NodePtr> sequences;
  for (const NodePtr& root : roots) {
    if (const std::string version = root->attribute("VERSION"); !version.starts_with("2"))
      throw InputError("this is MFMC version '{}'; expected version 2", version);
    // By length first, so that SEQUENCE<10> follows SEQUENCE<9>.
    std::vector<std::string> names = root->names();
    std::ranges::stable_sort(names, {}, &std::string::size);
    for (const std::string& name : names) {
      const NodePtr member = root->find(name);
      if (member && member->attribute("TYPE") == "SEQUENCE") sequences.push_back(member);
    }
  }
  if (sequences.empty()) throw InputError("this MFMC file has no group whose TYPE is SEQUENCE");
  return sequences;
}

NodePtr required_mfmc_value(const NodePtr& group, const std::string& name) {
  const NodePtr node = mfmc::value_node(group, name);
  return node ? node : group->require("@" + name);
}

Samples mfmc_samples(const Request& request, const NodePtr& sequence) {
  if (request.samples) return *request.samples;
  ArrayPtr array = sequence->require_array("MFMC_DATA");
  if (sequence->find("MFMC_DATA_IM")) array = complex_array(array, sequence->require_array("MFMC_DATA_IM"));
  return {array, sequence->path_to("MFMC_DATA"), {Role::frame, Role::channel, Role::sample}};
}

FocalLaw read_focal_law(const NodePtr& law, const mfmc::MeasurementRequest& probes) {
  const std::vector<double> elements = law->numbers("ELEMENT");
  const auto values = [&](const char* name, double otherwise) {
    return law->find(name) ? law->numbers(name, elements.size()) : std::vector(elements.size(), otherwise);
  };
  const std::vector<double> delays = values("DELAY", 0);
  const std::vector<double> weights = values("WEIGHTING", 1);
  const NodePtr owners = law->require("PROBE");
  FocalLaw entries;
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const std::size_t probe = probes.number_of(mfmc::referred(owners, owners->item_count() == 1 ? 0 : index));
    const std::size_t element = whole_number(elements[index], law->path_to("ELEMENT"));
    if (element < 1 || element > probes.size(probe)) {
      throw InputError("{} holds {}; expected an element from 1 to {}", law->path_to("ELEMENT"), element,
                       probes.size(probe));
    }
    if (!std::isfinite(delays[index] + weights[index]))
      throw InputError("{} has a DELAY or WEIGHTING that is not finite", law->path());
    if (weights[index] != 0) entries.push_back({{0, probe, element - 1}, delays[index], weights[index]});
  }
  if (entries.empty()) throw InputError("{} is all 0", law->path_to("WEIGHTING"));
  return entries;
}

// The traces of a frame. An element counts anew at each placement, and so does a transmit law.
class MfmcTraces {
 public:
  MfmcTraces(const NodePtr& sequence, const mfmc::MeasurementRequest& probes, std::size_t count)
      : probes_(probes) {
    const NodePtr sent = law_list(sequence, "TRANSMIT_LAW", count);
    const NodePtr heard = law_list(sequence, "RECEIVE_LAW", count);
    const std::vector<std::size_t> placements = probes.placements(0, count);
    for (std::size_t trace = 0; trace < count; ++trace) {
      add_sender(law_of(mfmc::referred(sent, trace)), placements[trace]);
      add_receiver(mfmc::referred(heard, trace), placements[trace]);
    }
    for (int number = 0; auto& entry : numbers_) entry.second = number++;
  }

  [[nodiscard]] Probe probe() const {
    Probe elements;
    for (const auto& entry : numbers_) elements.push_back(probes_.element(entry.first));
    return elements;
  }

  [[nodiscard]] std::vector<PlacedElement> elements() const {
    std::vector<PlacedElement> all;
    for (const auto& entry : numbers_) all.push_back(entry.first);
    return all;
  }

  [[nodiscard]] TraceTable table() const {
    std::vector<int> elements;
    for (const PlacedElement& receiver : receivers_) elements.push_back(numbers_.at(receiver));
    // Reciprocity holds between single elements that fire alike.
    std::vector<int> senders;
    const LawEntry& first = events_.front().front();
    for (const FocalLaw& law : events_) {
      if (law.size() == 1 && law.front().delay == first.delay && law.front().weight == first.weight)
        senders.push_back(numbers_.at(law.front().which));
    }
    if (senders.size() != events_.size()) senders.clear();
    return arrange_traces(trace_events_, elements, senders);
  }

  [[nodiscard]] std::vector<ListedEvent> events(const TraceTable& table) const {
    std::vector<bool> dead;
    for (const auto& entry : numbers_) dead.push_back(probes_.is_dead(entry.first));
    std::vector<ListedEvent> listed;
    for (std::size_t row = 0; row < events_.size(); ++row) {
      ListedEvent event{.times = std::vector<double>(numbers_.size(), NAN),
                        .weights = std::vector<double>(numbers_.size()),
                        .receive_elements = table.receive_elements[row]};
      const bool silent = std::ranges::all_of(
          events_[row], [&](const LawEntry& entry) { return probes_.is_dead(entry.which); });
      for (const LawEntry& entry : events_[row]) {
        if (!silent && probes_.is_dead(entry.which)) continue;
        event.times[numbers_.at(entry.which)] = entry.delay;
        event.weights[numbers_.at(entry.which)] = entry.weight;
      }
      for (int& element : event.receive_elements) {
        if (element != unused_channel && (silent || dead[element])) element = unused_channel;
      }
      listed.push_back(std::move(event));
    }
    return listed;
  }

 private:
  static NodePtr law_list(const NodePtr& sequence, const char* name, std::size_t traces) {
    NodePtr list = sequence->require(name);
    if (list->item_count() != traces) {
      throw InputError("{} has {} references; expected one for each of {} traces", list->path(),
                       list->item_count(), traces);
    }
    return list;
  }

  const FocalLaw& law_of(const NodePtr& node) {
    FocalLaw& law = laws_[node->path()];
    if (law.empty()) law = read_focal_law(node, probes_);
    return law;
  }

  void add_element(const PlacedElement& element) {
    numbers_.try_emplace(element);
    if (numbers_.size() > max_channels)
      throw InputError("a frame has more than {} elements at all its placements, the limit", max_channels);
  }

  void add_sender(FocalLaw law, std::size_t placement) {
    for (LawEntry& entry : law) entry.which.placement = placement;
    const auto [known, is_new] = event_numbers_.try_emplace(law, events_.size());
    trace_events_.push_back(known->second);
    if (!is_new) return;
    for (const LawEntry& entry : law) add_element(entry.which);
    events_.push_back(std::move(law));
    check_frame_size({events_.size(), numbers_.size()}, 2 * sizeof(double));
  }

  void add_receiver(const NodePtr& node, std::size_t placement) {
    const FocalLaw& law = law_of(node);
    if (law.size() > 1) {
      throw InputError("{} receives on {} elements, so its traces are already beamformed; expected one",
                       node->path(), law.size());
    }
    if (law.front().delay != 0 || law.front().weight < 0)
      throw InputError("{} receives with a DELAY or a negative WEIGHTING, which is not supported",
                       node->path());
    receivers_.push_back({placement, law.front().which.probe, law.front().which.element});
    add_element(receivers_.back());
  }

  const mfmc::MeasurementRequest& probes_;
  std::map<std::string, FocalLaw> laws_;
  std::map<PlacedElement, int> numbers_;
  std::map<FocalLaw, int> event_numbers_;
  std::vector<FocalLaw> events_;
  std::vector<int> trace_events_;
  std::vector<PlacedElement> receivers_;
};

// The speeds are of shear and of longitudinal waves.
Stated mfmc_sound_speed(const NodePtr& sequence) {
  const NodePtr speeds = mfmc::value_node(sequence, "SPECIMEN_VELOCITY");
  const double longitudinal = speeds ? speeds->numbers_or_one("", 2).back() : 0;
  return {longitudinal > 0 ? std::optional(longitudinal) : std::nullopt,
          sequence->path_to("SPECIMEN_VELOCITY")};
}

Stated mfmc_frequency(const NodePtr& probe) {
  const NodePtr frequency = mfmc::value_node(probe, "CENTRE_FREQUENCY");
  return frequency ? Stated::in(frequency, "") : Stated{std::nullopt, probe->path_to("CENTRE_FREQUENCY")};
}

// A probe has its wedge's surface in its own coordinates, so all probes and placements must agree on it.
bool set_mfmc_wedge(const NodePtr& sequence, const mfmc::MeasurementRequest& probes,
                    const std::vector<PlacedElement>& elements, Recording& recording) {
  const NodePtr speeds = mfmc::value_node(sequence, "WEDGE_VELOCITY");
  const std::optional<Element> surface = probes.wedge_surface(elements.front());
  if (!speeds || !surface) return false;
  for (const PlacedElement& element : elements) {
    const std::optional<Element> other = probes.wedge_surface(element);
    if (!other || glm::length(glm::cross(other->normal, surface->normal)) > 1e-3 ||
        std::abs(glm::dot(other->position - surface->position, surface->normal)) > 1e-5)
      return false;
  }
  Layer specimen{recording.acquisition.sound_speed};
  if (const NodePtr stated = mfmc::value_node(sequence, "SPECIMEN_VELOCITY"))
    specimen.shear_speed = stated->numbers_or_one("", 2).front();
  return set_wedge(recording,
                   {surface->position, surface->normal, speeds->numbers_or_one("", 2).back(), specimen});
}

void report_mfmc_media(const NodePtr& sequence, const mfmc::MeasurementRequest& probes,
                       const MfmcTraces& traces, const Settings& settings, Recording& recording) {
  const auto is_set = [](const NodePtr& node) {
    return node && std::ranges::any_of(node->numbers(""), [](double value) { return std::abs(value) > 0; });
  };
  std::vector<NodePtr> fields{mfmc::value_node(sequence, "USER_PROBE_STANDOFF")};
  for (const NodePtr& probe : probes.nodes()) {
    fields.push_back(mfmc::value_node(probe, "WEDGE_SURFACE_POINT"));
    if (mfmc_frequency(probe).value != mfmc_frequency(probes.nodes().front()).value)
      recording.note("the probes differ in CENTRE_FREQUENCY, and the first's is used");
  }
  fields.push_back(mfmc::value_node(sequence, "WEDGE_VELOCITY"));
  const auto field = std::ranges::find_if(fields, is_set);
  if (field != fields.end() && !set_mfmc_wedge(sequence, probes, traces.elements(), recording))
    warn_of_unused_wedge(recording, (*field)->path(), settings);
}

}  // namespace

std::optional<Recording> read_mfmc(const Request& request) {
  std::vector<NodePtr> roots;
  find_mfmc_roots(request.root, 0, roots);
  if (roots.empty()) return std::nullopt;
  const std::vector<NodePtr> sequences = mfmc_sequences(roots);
  const Choice choice(sequences, request.settings);
  const NodePtr& sequence = sequences[choice.index];
  const Samples samples = mfmc_samples(request, sequence);
  samples.expect(Role::event, 1, "a list of traces");
  Frames stored = array_frames(samples);

  const mfmc::MeasurementRequest probes(sequence);
  const MfmcTraces traces(sequence, probes, samples.length(Role::channel));
  const TraceTable table = traces.table();
  const Sampling sampling{1 / required_mfmc_value(sequence, "TIME_STEP")->positive(""),
                          required_mfmc_value(sequence, "START_TIME")->number("")};
  Recording recording(arranged_frames(std::move(stored), table), sampling, mfmc_sound_speed(sequence),
                      mfmc_frequency(probes.nodes().front()), request.settings);
  for (const std::string& note : table.notes) recording.note("{}", note);
  set_sequence(recording.acquisition, traces.probe(), traces.events(table));
  probes.report_motion(samples.length(Role::channel), recording);
  report_mfmc_media(sequence, probes, traces, request.settings, recording);
  choice.report(recording);
  return recording;
}

}  // namespace glbeam::io
