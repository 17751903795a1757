#include "core/io/read/verasonics_sequence.hpp"

#include <cmath>
#include <map>

#include "core/model/error.hpp"

namespace glbeam::io::verasonics {
namespace {

std::size_t whole_or(const NodePtr& node, const char* field, std::size_t otherwise) {
  const NodePtr found = node->find(field);
  return found ? found->whole("") : otherwise;
}

// Counted from 1, as the structs refer to each other.
NodePtr numbered_struct(const NodePtr& list, std::size_t number) {
  NodePtr item = number == 0 ? nullptr : list->item(number - 1);
  if (!item) throw InputError("{} has no item {}", list->path(), number);
  return item;
}

// An event that stores echoes.
struct Storing {
  std::size_t event = 0;
  std::size_t transmit = 0;  ///< From 1; 0 for none.
  NodePtr receive;
  std::vector<Storing> accumulated;
};

using StoredFrame = std::map<std::size_t, Storing>;       // by first row
using StoredBuffer = std::map<std::size_t, StoredFrame>;  // by frame number

class Workspace {
 public:
  explicit Workspace(const NodePtr& root)
      : root_(root),
        receives_(root->require("Receive")),
        transmits_(root->find("TX")),
        waveforms_(root->find("TW")) {}

  std::map<std::size_t, StoredBuffer> buffers() {
    std::map<std::size_t, StoredBuffer> buffers;
    const auto add = [&](const Storing& storing) {
      const NodePtr& receive = storing.receive;
      const bool accumulates = whole_or(receive, "mode", 0) != 0;
      if (accumulates && !receive->find("startSample")) return;
      StoredFrame& frame = buffers[whole_or(receive, "bufnum", 1)][whole_or(receive, "framenum", 1)];
      const auto [rows, is_new] = frame.try_emplace(receive->whole("startSample"), storing);
      if (!accumulates) {
        rows->second = storing;
      } else if (!is_new && storing.transmit != 0) {
        rows->second.accumulated.push_back(storing);
      }
    };
    const NodePtr events = root_->find("Event");
    for (std::size_t index = 0; events && index < events->item_count(); ++index) {
      const NodePtr event = numbered_struct(events, index + 1);
      const std::size_t receive = whole_or(event, "rcv", 0);
      if (receive != 0) add({index, whole_or(event, "tx", 0), numbered_struct(receives_, receive)});
    }
    if (events) return buffers;

    for (std::size_t index = 0; index < receives_->item_count(); ++index)
      add({index, 0, numbered_struct(receives_, index + 1)});
    for (auto& buffer : buffers) {
      for (auto& frame : buffer.second) pair_in_order(frame.second);
    }
    return buffers;
  }

  const std::optional<Emission>& emission(std::size_t number) {
    const auto [entry, is_new] = emissions_.try_emplace(number);
    if (is_new && number != 0) entry->second = read_emission(numbered_struct(transmit_list(), number));
    return entry->second;
  }

  Shot shot(const Storing& storing) {
    const NodePtr& receive = storing.receive;
    Shot found{.emission = emission(storing.transmit),
               .weights = receive->find("Apod") ? receive->numbers("Apod") : std::vector<double>(),
               .aperture = whole_or(receive, "aperture", 0),
               .start_depth = receive->number("startDepth"),
               .first_row = receive->whole("startSample") - 1,
               .event = storing.event};
    for (const Storing& added : storing.accumulated) found.accumulated.push_back(shot(added));
    return found;
  }

 private:
  NodePtr transmit_list() { return transmits_ ? transmits_ : root_->require("TX"); }

  void pair_in_order(StoredFrame& frame) {
    const std::size_t count = transmit_list()->item_count();
    if (frame.size() % count != 0) {
      throw InputError(
          "Event is missing, and a frame's {} Receive structs do not pair with the {} TX structs",
          frame.size(), count);
    }
    std::size_t index = 0;
    for (auto& stored : frame) stored.second.transmit = index++ % count + 1;
  }

  std::optional<Emission> read_emission(const NodePtr& transmit) {
    Emission emission{.weights = transmit->numbers("Apod"), .aperture = whole_or(transmit, "aperture", 0)};
    if (std::ranges::all_of(emission.weights, [](double weight) { return weight == 0; })) return std::nullopt;
    emission.delays = transmit->numbers("Delay", emission.weights.size());
    for (std::size_t element = 0; element < emission.delays.size(); ++element) {
      if (emission.weights[element] == 0) emission.delays[element] = 0;
      if (!std::isfinite(emission.delays[element]))
        throw InputError("{} is not finite", transmit->path_to("Delay"));
    }
    if (!waveforms_) return emission;
    const std::size_t number = whole_or(transmit, "waveform", 1);
    std::shared_ptr<const Waveform>& waveform = read_waveforms_[number];
    if (!waveform) waveform = std::make_shared<Waveform>(numbered_struct(waveforms_, number));
    emission.waveform = waveform;
    return emission;
  }

  NodePtr root_;
  NodePtr receives_;
  NodePtr transmits_;
  NodePtr waveforms_;
  std::map<std::size_t, std::optional<Emission>> emissions_;
  std::map<std::size_t, std::shared_ptr<const Waveform>> read_waveforms_;
};

Kind kind_of_shot(const NodePtr& root, std::size_t buffer, const NodePtr& receive, const Shot& shot) {
  const std::size_t last_row = receive->whole("endSample");
  if (shot.first_row >= last_row) {
    throw InputError("{} is {}; expected it after startSample, which counts from 1",
                     receive->path_to("endSample"), last_row);
  }
  const double rate = receive->find("decimSampleRate") || !receive->find("samplesPerWave")
                          ? receive->positive("decimSampleRate") / static_cast<double>(std::max<std::size_t>(
                                                                       whole_or(receive, "quadDecim", 1), 1))
                          : receive->positive("samplesPerWave") * root->positive("Trans/frequency");
  return {
      .buffer = buffer,
      .samples = last_row - shot.first_row,
      .sample_mode = receive->text("sampleMode"),
      .rate = rate * 1e6,
      .demodulation_frequency = receive->optional_number("demodFrequency").value_or(0) * 1e6,
      .transmit_frequency = shot.emission && shot.emission->waveform ? shot.emission->waveform->frequency : 0,
      .passive = !shot.emission};
}

std::size_t shortest_period(const std::vector<Shot>& shots) {
  const auto repeats = [](const Shot& one, const Shot& other) { return one.repeats(other); };
  for (std::size_t period = 1; period < shots.size(); ++period) {
    const auto later = std::span(shots).subspan(period);
    if (shots.size() % period == 0 && std::equal(later.begin(), later.end(), shots.begin(), repeats))
      return period;
  }
  return shots.size();
}

void compare_frames(Workspace& workspace, const StoredBuffer& buffer, Sequence& sequence) {
  for (auto frame = std::next(buffer.begin()); frame != buffer.end(); ++frame) {
    for (const Shot& shot : sequence.shots) {
      const auto same_rows = frame->second.find(shot.first_row + 1);
      if (same_rows == frame->second.end() ||
          workspace.emission(same_rows->second.transmit) != shot.emission ||
          whole_or(same_rows->second.receive, "aperture", 0) != shot.aperture ||
          same_rows->second.receive->number("startDepth") != shot.start_depth) {
        sequence.unlike_frame = frame->first;
        return;
      }
      if (!sequence.next_frame_event) sequence.next_frame_event = same_rows->second.event;
    }
  }
}

}  // namespace

std::vector<double> Shot::listeners() const {
  std::vector<double> found = weights;
  for (const Shot& added : accumulated) {
    if (added.aperture != aperture || added.weights.size() != found.size()) continue;
    for (std::size_t element = 0; element < found.size(); ++element)
      found[element] = std::abs(found[element]) + std::abs(added.weights[element]);
  }
  return found;
}

std::vector<Sequence> read_sequences(const NodePtr& root) {
  Workspace workspace(root);
  std::vector<Sequence> all;
  for (const auto& [number, buffer] : workspace.buffers()) {
    std::vector<Sequence> sequences;
    for (const auto& [row, storing] : buffer.begin()->second) {
      Shot shot = workspace.shot(storing);
      const Kind kind = kind_of_shot(root, number, storing.receive, shot);
      const auto known = std::ranges::find(sequences, kind, &Sequence::kind);
      (known == sequences.end() ? sequences.emplace_back(Sequence{kind}) : *known)
          .shots.push_back(std::move(shot));
    }
    for (Sequence& sequence : sequences) {
      sequence.period = shortest_period(sequence.shots);
      compare_frames(workspace, buffer, sequence);
      all.push_back(std::move(sequence));
    }
  }
  if (all.empty()) throw InputError("no Event stores anything: each rcv is 0");
  return all;
}

std::optional<double> repetition_period(const NodePtr& root, const Sequence& sequence) {
  const NodePtr events = root->find("Event");
  const NodePtr controls = root->find("SeqControl");
  const auto end = sequence.period < sequence.shots.size() ? sequence.shots[sequence.period].event
                                                           : sequence.next_frame_event;
  if (!events || !controls || !end) return std::nullopt;
  double total = 0;
  for (std::size_t index = sequence.shots.front().event; index < *end; ++index) {
    const NodePtr event = numbered_struct(events, index + 1);
    double interval = 0;
    for (const double number :
         event->find("seqControl") ? event->numbers("seqControl") : std::vector<double>()) {
      if (number == 0) continue;
      const NodePtr control = numbered_struct(controls, whole_number(number, event->path_to("seqControl")));
      const std::string command = control->text("command");
      if (command == "timeToNextAcq") interval = control->number("argument") * 1e-6;
      if (command == "loopTst" || command == "call") return std::nullopt;  // The list is not run just once.
    }
    if (interval == 0 && whole_or(event, "rcv", 0) + whole_or(event, "tx", 0) != 0) return std::nullopt;
    total += interval;
  }
  return total > 0 ? std::optional(total) : std::nullopt;
}

}  // namespace glbeam::io::verasonics
