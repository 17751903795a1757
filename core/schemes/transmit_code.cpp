#include "core/schemes/transmit_code.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/model/error.hpp"
#include "core/model/hadamard.hpp"
#include "core/schemes/pseudo_inverse.hpp"

namespace glbeam {
namespace {

using Weights = std::vector<double>;

// Condition numbers. Past the first, decoding raises the noise by much; past the second, it leaves little
// else.
constexpr double noisy_condition = 100;
constexpr double worst_condition = 1e4;

double strongest(const Weights& weights) {
  return std::ranges::max(weights, {}, [](double weight) { return std::abs(weight); });
}

// The factor that turns `model` into `weights`, to the rounding of a file.
std::optional<double> proportion(const Weights& weights, const Weights& model) {
  const double factor = std::inner_product(weights.begin(), weights.end(), model.begin(), 0.0) /
                        std::inner_product(model.begin(), model.end(), model.begin(), 0.0);
  const double tolerance = 1e-5 * std::abs(strongest(weights));
  const auto agree = [&](double weight, double modelled) {
    return std::abs(weight - factor * modelled) <= tolerance;
  };
  return std::ranges::equal(weights, model, agree) ? std::optional(factor) : std::nullopt;
}

// The sum over the sum of the magnitudes: 1 or -1 for a wave of one sign, and near 0 for a code.
double polarity(const Weights& weights) {
  double sum = 0;
  double magnitude = 0;
  for (const double weight : weights) {
    sum += weight;
    magnitude += std::abs(weight);
  }
  return magnitude > 0 ? sum / magnitude : 1;
}

// Events that differ only in their weights.
struct EventSet {
  std::vector<std::size_t> events;
  std::vector<double> times;  ///< NaN for the elements that none of them fires.
};

std::vector<EventSet> sets_sharing_delays(const std::vector<ListedEvent>& events, double tolerance) {
  std::vector<EventSet> sets;
  for (std::size_t index = 0; index < events.size(); ++index) {
    const ListedEvent& event = events[index];
    const auto takes = [&](const EventSet& set) {
      const auto agree = [&](double one, double other) { return !(std::abs(one - other) > tolerance); };
      const ListedEvent& first = events[set.events.front()];
      return std::ranges::equal(set.times, event.times, agree) &&
             first.receive_elements == event.receive_elements && strongest(first.weights) != 0;
    };
    const auto found = strongest(event.weights) == 0 ? sets.end() : std::ranges::find_if(sets, takes);
    EventSet& set = found != sets.end() ? *found : sets.emplace_back(EventSet{.times = event.times});
    set.events.push_back(index);
    std::ranges::transform(set.times, event.times, set.times.begin(),
                           [](double known, double time) { return std::isnan(known) ? time : known; });
  }
  return sets;
}

// Elements whose weights rise and fall together from event to event, so that no decoding can part them.
struct Subaperture {
  Weights code;  ///< Of its strongest element, in each event of the set.
  std::vector<std::size_t> elements;
  std::vector<bool> inverted;
};

// How the elements lie, and what that makes of a set's weights.
class CodeFinder {
 public:
  CodeFinder(const std::vector<ListedEvent>& events, const std::vector<Receiver>& elements)
      : events_(events), elements_(elements) {
    std::vector<double> gaps{0};
    for (std::size_t element = 1; element < elements.size(); ++element)
      gaps.push_back(gap(element - 1, element));
    std::ranges::sort(gaps);
    pitch_ = gaps[gaps.size() / 2];
  }

  /// Whether some element fires in two events that are not merely stronger or weaker copies of each other.
  [[nodiscard]] bool overlaps(const EventSet& set) const {
    std::vector<const Weights*> first_use(elements_.size());
    for (const std::size_t event : set.events) {
      const Weights& weights = events_[event].weights;
      const Weights* compared = nullptr;
      for (std::size_t element = 0; element < weights.size(); ++element) {
        if (weights[element] == 0) continue;
        const Weights*& earlier = first_use[element];
        if (earlier == nullptr) earlier = &weights;
        if (earlier != &weights && std::exchange(compared, earlier) != earlier &&
            !proportion(weights, *earlier))
          return true;
      }
    }
    return false;
  }

  /// Whether the events are apertures that each make a wave: of one sign, and most of them in one piece.
  [[nodiscard]] bool are_apertures(const EventSet& set) const {
    std::size_t whole = 0;
    for (const std::size_t event : set.events) {
      if (std::abs(polarity(events_[event].weights)) < 0.9) return false;
      whole += has_one_lobe(events_[event].weights, set) ? 1 : 0;
    }
    return 2 * whole >= set.events.size();
  }

  [[nodiscard]] bool has_sizes(const EventSet& set) const {
    return std::ranges::any_of(set.events, [&](std::size_t event) {
      const Weights& weights = events_[event].weights;
      return std::ranges::any_of(
          weights, [most = strongest(weights)](double each) { return each != 0 && each != most; });
    });
  }

  [[nodiscard]] std::vector<Subaperture> subapertures(const EventSet& set) const {
    std::vector<Subaperture> found;
    for (std::size_t element = 0; element < elements_.size(); ++element) {
      if (std::isnan(set.times[element])) continue;
      Weights code;
      for (const std::size_t event : set.events) code.push_back(events_[event].weights[element]);
      const auto alike = std::ranges::find_if(
          found, [&](const Subaperture& each) { return proportion(code, each.code).has_value(); });
      Subaperture& own = alike != found.end() ? *alike : found.emplace_back(Subaperture{code});
      const double factor = proportion(code, own.code).value_or(1);
      for (double& weight : own.code) weight *= std::max(std::abs(factor), 1.0);
      own.elements.push_back(element);
      own.inverted.push_back(factor < 0);
    }
    return found;
  }

  /// The parts of a subaperture that each make a wave: of one sign, and with no gap of more than one element.
  [[nodiscard]] std::vector<DecodedWave> waves(const Subaperture& whole, const EventSet& set,
                                               const WaveFitter& fit) const {
    std::vector<DecodedWave> found;
    std::vector<bool> taken(whole.elements.size());
    for (std::size_t seed = 0; seed < taken.size(); ++seed) {
      if (taken[seed]) continue;
      std::vector<double> times(elements_.size(), NAN);
      taken[seed] = true;
      for (std::vector<std::size_t> open{seed}; !open.empty();) {
        const std::size_t element = whole.elements[open.back()];
        open.pop_back();
        times[element] = set.times[element];
        for (std::size_t other = 0; other < taken.size(); ++other) {
          if (taken[other] || whole.inverted[other] != whole.inverted[seed] ||
              gap(element, whole.elements[other]) > 2.1 * pitch_)
            continue;
          taken[other] = true;
          open.push_back(other);
        }
      }
      found.push_back({fit(times), set.events.front()});
      found.back().transmit.weight = whole.inverted[seed] ? -1 : 1;
    }
    return found;
  }

 private:
  [[nodiscard]] double gap(std::size_t one, std::size_t other) const {
    return glm::distance(elements_[one].position, elements_[other].position);
  }

  // Along each row of the probe, the weights rise once and fall once. Dead elements do not count.
  [[nodiscard]] bool has_one_lobe(const Weights& weights, const EventSet& set) const {
    double level = 0;
    double peak = 0;
    double rises = 0;
    for (std::size_t element = 0; element < weights.size(); ++element) {
      if (element > 0 && gap(element - 1, element) > 1.5 * pitch_) level = peak = rises = 0;
      if (std::isnan(set.times[element])) continue;
      const double size = std::abs(weights[element]);
      rises += std::max(size - std::exchange(level, size), 0.0);
      peak = std::max(peak, size);
      if (rises > 1.25 * peak) return false;
    }
    return true;
  }

  const std::vector<ListedEvent>& events_;
  const std::vector<Receiver>& elements_;
  double pitch_ = 0;
};

// A set of events that is a code.
struct Code {
  std::vector<Subaperture> subapertures;
  std::vector<Weights> inverse;  ///< [subaperture][event of the set]
  double condition = 1;
};

std::optional<Code> find_code(const EventSet& set, const CodeFinder& finder, const Pulse& pulse) {
  if (!finder.overlaps(set)) return std::nullopt;
  const bool apertures = finder.are_apertures(set);
  if (apertures && !finder.has_sizes(set)) return std::nullopt;
  if (std::max<std::size_t>(set.events.size(), std::ranges::count_if(set.times, [](double time) {
                              return !std::isnan(time);
                            })) > max_code_size) {
    if (apertures) return std::nullopt;
    throw InputError("a transmit code may have up to {} events and elements", max_code_size);
  }
  Code code{finder.subapertures(set)};
  std::vector<Weights> rows(set.events.size());
  for (const Subaperture& subaperture : code.subapertures) {
    for (std::size_t event = 0; event < rows.size(); ++event) rows[event].push_back(subaperture.code[event]);
  }
  PseudoInverse inverse = pseudo_inverse(rows);
  // Tapered apertures image well as they are, so they are decoded only where that is safe.
  if (apertures && (rows.size() < code.subapertures.size() || inverse.condition > noisy_condition))
    return std::nullopt;
  if (pulse.is_harmonic()) {
    if (apertures) return std::nullopt;
    throw InputError("the transmit weights are a code, which cannot be undone for harmonic echoes");
  }
  if (inverse.condition > worst_condition) {
    throw InputError(
        "the transmit weights of the {} events from event {} on are an ill-conditioned code: its condition "
        "number "
        "is {:.3g}, and the limit is {:g}",
        rows.size(), set.events.front(), inverse.condition, worst_condition);
  }
  code.inverse = std::move(inverse.rows);
  code.condition = inverse.condition;
  return code;
}

DecodedWave plain_wave(const std::vector<ListedEvent>& events, std::size_t index, const Pulse& pulse,
                       const WaveFitter& fit, std::vector<std::string>& notes) {
  const ListedEvent& event = events[index];
  DecodedWave wave{event.wave ? *event.wave : fit(event.times), index};
  const double sign = polarity(event.weights);
  // An even harmonic keeps its sign when the pulse is inverted, which is what pulse inversion rests on.
  const bool keeps_sign = pulse.is_harmonic() &&
                          std::lround(pulse.center_frequency / pulse.transmit_frequency.value_or(1)) % 2 == 0;
  if (std::abs(sign) < 0.25) {
    notes.emplace_back(
        "some transmits drive elements with opposite signs, as a code does, but cannot be decoded, since no "
        "others "
        "have their delays and receivers; each is beamformed as one wave, and may be out of focus");
  } else if (sign < 0 && !keeps_sign) {
    wave.transmit.weight = -wave.transmit.weight;
  }
  return wave;
}

void note_code(const Code& code, std::size_t events, std::vector<std::string>& notes) {
  if (events < code.subapertures.size()) {
    notes.push_back(
        fmt::format("the transmit code has {} events for {} sources, so decoding leaves crosstalk", events,
                    code.subapertures.size()));
  }
  if (code.condition > noisy_condition) {
    notes.push_back(fmt::format(
        "the transmit code has a condition number of {:.0f}, so decoding amplifies noise", code.condition));
  }
}

// The fast transform will do if each row of the matrix is a multiple of one of its own.
void use_fast_transform(DecodedSequence& sequence, int events) {
  if (!is_hadamard_order(events) || std::ssize(sequence.matrix) > events) return;
  std::vector<Weights> lines;
  lines.reserve(events);
  for (int line = 0; line < events; ++line)
    lines.push_back(decoding_weights(Decode::hadamard, {}, events, line));
  std::vector<std::pair<int, double>> matches;
  for (const Weights& row : sequence.matrix) {
    const auto line =
        std::ranges::find_if(lines, [&](const Weights& each) { return proportion(row, each).has_value(); });
    if (line == lines.end()) return;
    matches.emplace_back(line - lines.begin(), proportion(row, *line).value_or(0));
  }
  for (DecodedWave& wave : sequence.waves) {
    const auto [line, factor] = matches[wave.transmit.event];
    wave.transmit.event = line;
    wave.transmit.weight *= factor;
  }
  sequence.code = Decode::hadamard;
  sequence.matrix.clear();
}

}  // namespace

DecodedSequence decode_sequence(const std::vector<ListedEvent>& events, const std::vector<Receiver>& elements,
                                const Pulse& pulse, const WaveFitter& fit) {
  const CodeFinder finder(events, elements);
  std::vector<std::pair<EventSet, Code>> codes;
  std::vector<bool> coded(events.size());
  for (EventSet& set : sets_sharing_delays(events, 0.01 / pulse.center_frequency)) {
    if (std::optional<Code> code = find_code(set, finder, pulse)) {
      for (const std::size_t event : set.events) coded[event] = true;
      codes.emplace_back(std::move(set), std::move(*code));
    }
  }
  if (!codes.empty() && events.size() > max_code_size)
    throw InputError("a sequence with a transmit code may have up to {} events", max_code_size);

  DecodedSequence sequence;
  for (std::size_t event = 0; event < events.size(); ++event) {
    if (coded[event]) continue;
    sequence.waves.push_back(plain_wave(events, event, pulse, fit, sequence.notes));
    sequence.waves.back().transmit.event = static_cast<int>(sequence.waves.size()) - 1;
    if (!codes.empty()) sequence.matrix.emplace_back(events.size())[event] = 1;
  }
  for (const auto& [set, code] : codes) {
    note_code(code, set.events.size(), sequence.notes);
    for (std::size_t index = 0; index < code.subapertures.size(); ++index) {
      for (DecodedWave& wave : finder.waves(code.subapertures[index], set, fit)) {
        wave.transmit.event = static_cast<int>(sequence.matrix.size());
        sequence.waves.push_back(std::move(wave));
      }
      Weights& row = sequence.matrix.emplace_back(events.size());
      for (std::size_t own = 0; own < set.events.size(); ++own)
        row[set.events[own]] = code.inverse[index][own];
    }
  }
  sequence.notes.erase(std::unique(sequence.notes.begin(), sequence.notes.end()), sequence.notes.end());
  if (codes.empty()) return sequence;
  sequence.code = Decode::matrix;
  use_fast_transform(sequence, static_cast<int>(events.size()));
  return sequence;
}

}  // namespace glbeam
