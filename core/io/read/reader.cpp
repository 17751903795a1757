#include "core/io/read/reader.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <set>

#include "core/io/read/spectrum.hpp"
#include "core/schemes/plausibility.hpp"

namespace glbeam::io {
namespace {

constexpr std::size_t most_listed_acquisitions = 12;

struct KnownFormat {
  std::string_view name;
  std::optional<Recording> (*read)(const Request&);
};

// Those with the plainest marks come first.
constexpr auto known_formats = std::to_array<KnownFormat>({{"UFF", read_uff},
                                                           {"PICMUS", read_picmus},
                                                           {"zea", read_zea},
                                                           {"Verasonics", read_verasonics},
                                                           {"BRAIN", read_brain},
                                                           {"MUST", read_must},
                                                           {"MFMC", read_mfmc}});

class RecordedSource : public Source {
 public:
  RecordedSource(Acquisition acquisition, Frames frames)
      : acquisition_(std::move(acquisition)), frames_(std::move(frames)) {}

  [[nodiscard]] const Acquisition& acquisition() const override { return acquisition_; }
  [[nodiscard]] std::size_t frame_count() const override { return frames_.count; }
  void read(std::size_t first, std::span<std::byte> destination) override {
    frames_.read(first, destination.first(frames_in(first, destination) * acquisition_.raw.frame_bytes()));
  }
  [[nodiscard]] bool is_one_stream() const override { return frames_.is_one_stream; }
  [[nodiscard]] bool is_packed() const override { return frames_.is_packed; }
  bool verify(std::chrono::milliseconds patience) override {
    return !frames_.verify || frames_.verify(patience);
  }

 private:
  Acquisition acquisition_;
  Frames frames_;
};

std::string_view kind_of_wave(const Transmit& transmit) {
  if (transmit.wave == Wave::none) return "no transmit";
  if (transmit.wave == Wave::plane) return "plane waves";
  if (transmit.wave == Wave::delays) return "element delays";
  if (transmit.converging) return "focused waves";
  return transmit.source == transmit.origin ? "single elements" : "diverging waves";
}

std::string scheme_from_waves(const std::vector<Group>& groups) {
  std::set<std::string_view> kinds;
  std::string scheme;
  for (const Group& group : groups) {
    for (const Transmit& transmit : group.transmits) {
      if (!kinds.insert(kind_of_wave(transmit)).second) continue;
      scheme += fmt::format("{}{}", scheme.empty() ? "" : " and ", kind_of_wave(transmit));
    }
  }
  return scheme;
}

std::vector<std::string> paths_of(const std::vector<NodePtr>& nodes) {
  std::vector<std::string> paths(nodes.size());
  std::ranges::transform(nodes, paths.begin(),
                         [](const NodePtr& node) { return node->path().empty() ? "/" : node->path(); });
  return paths;
}

double estimated_center_frequency(Recording& recording, const std::string& field) {
  const Sampling& sampling = recording.acquisition.sampling;
  const RawLayout& layout = recording.frames.layout;
  if (sampling.mixing_frequency > 0) {
    recording.note("{} is missing; the demodulation frequency, {:g} MHz, is taken as the centre frequency",
                   field, sampling.mixing_frequency / 1e6);
    return sampling.mixing_frequency;
  }
  std::vector<std::byte> frame(layout.frame_bytes());
  recording.frames.read(0, frame);
  const auto cycles = estimate_frequency(layout, frame);
  if (!cycles)
    throw InputError(
        "{} is missing, and the first frame is too quiet or short to tell; give --center-frequency", field);
  // Rounded, so that the value which is reported is the value which is used.
  const double step = std::min(1e3, std::pow(10.0, std::floor(std::log10(*cycles * sampling.rate)) - 2));
  const double frequency = std::round(*cycles * sampling.rate / step) * step;
  recording.note(
      "{} is missing; the centre frequency is estimated from the spectrum as {:g} MHz (for band-pass sampled "
      "data, "
      "give --center-frequency)",
      field, frequency / 1e6);
  return frequency;
}

}  // namespace

Samples Request::samples_or(const NodePtr& node, std::string_view path, std::vector<Role> roles) const {
  return samples ? *samples : Samples(node->require_array(path), node->path_to(path), std::move(roles));
}

Stated Stated::in(const NodePtr& node, std::string_view path) {
  if (node->optional_number(path).value_or(0) == 0) return {std::nullopt, node->path_to(path)};
  return {node->positive(path), node->path_to(path)};
}

double sound_speed_of(const Stated& stated, const Settings& settings) {
  const auto speed = stated.value ? stated.value : settings.beamform.sound_speed;
  if (!speed) throw InputError("{} is missing; give the speed of sound with --sound-speed", stated.field);
  return *speed;
}

Recording::Recording(Frames stored, const Sampling& sampling, const Stated& sound_speed,
                     const Stated& center_frequency, const Settings& settings)
    : frames(std::move(stored)) {
  validate(frames.layout);
  acquisition.raw = frames.layout;
  acquisition.warnings = frames.warnings;
  acquisition.sampling = sampling;
  if (!frames.layout.complex) acquisition.sampling.mixing_frequency = 0;

  acquisition.sound_speed = sound_speed_of(sound_speed, settings);
  acquisition.reader_inputs = {!sound_speed.value, !center_frequency.value};

  const auto frequency = center_frequency.value ? center_frequency.value : settings.beamform.center_frequency;
  acquisition.pulse.center_frequency =
      frequency ? *frequency : estimated_center_frequency(*this, center_frequency.field);
}

void Recording::add_once(std::vector<std::string>& texts, std::string text) {
  if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
}

void Recording::set_relative_bandwidth(std::optional<double> fraction) {
  if (fraction > 0 && fraction < 2)
    acquisition.pulse.bandwidth = fraction.value_or(0) * acquisition.pulse.center_frequency;
}

Choice::Choice(const std::vector<std::string>& labels, const Settings& settings)
    : index(settings.source.acquisition.value_or(0)), count(labels.size()) {
  std::string list;
  for (std::size_t label = 0; label < std::min(labels.size(), most_listed_acquisitions); ++label) {
    list += fmt::format("{}{} is {}", label == 0 ? "" : "; ", label, labels[label]);
  }
  if (labels.size() > most_listed_acquisitions) list += "; and so on";
  if (index >= labels.size()) {
    throw InputError("there is no acquisition {}; the file holds {}: {}", index, labels.size(), list);
  }
  if (labels.size() > 1) {
    listing =
        fmt::format("this is acquisition {} of {}; pick with --acquisition: {}", index, labels.size(), list);
  }
}

Choice::Choice(const std::vector<NodePtr>& nodes, const Settings& settings)
    : Choice(paths_of(nodes), settings) {}

void Choice::report(Recording& recording) const {
  recording.acquisition.acquisitions_in_file = count;
  if (!listing.empty()) recording.acquisition.notes.insert(recording.acquisition.notes.begin(), listing);
}

std::unique_ptr<Source> make_source(Recording recording, std::string_view format) {
  Acquisition& acquisition = recording.acquisition;
  if (acquisition.scheme.empty()) acquisition.scheme = scheme_from_waves(acquisition.groups);
  acquisition.scheme += fmt::format(" ({})", format);
  validate(acquisition);
  for (const std::string& warning : unit_warnings(acquisition)) recording.note("{}", warning);
  return std::make_unique<RecordedSource>(std::move(acquisition), std::move(recording.frames));
}

std::unique_ptr<Source> source_of(Acquisition acquisition, Frames frames) {
  acquisition.raw = frames.layout;
  acquisition.warnings.insert(acquisition.warnings.end(), frames.warnings.begin(), frames.warnings.end());
  validate(acquisition);
  return std::make_unique<RecordedSource>(std::move(acquisition), std::move(frames));
}

std::string known_format_names() {
  std::vector<std::string_view> names;
  for (const KnownFormat& format : known_formats) names.push_back(format.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

std::unique_ptr<Source> read_known_format(const Request& request, const std::optional<Medium>& medium) {
  for (const KnownFormat& format : known_formats) {
    std::optional<Recording> recording = format.read(request);
    if (!recording) continue;
    if (medium) recording->acquisition.medium = *medium;
    return make_source(std::move(*recording), format.name);
  }
  return nullptr;
}

}  // namespace glbeam::io
