#include "core/io/description/recorded.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <cmath>
#include <sstream>

#include "core/io/read/reader.hpp"
#include "core/io/read/series.hpp"
#include "core/settings/medium_text.hpp"

namespace glbeam::io {
namespace {

// The keys of each table, for writing and reading alike. They are a stored format: what a later release adds
// needs a default that gives the same image as before.

void visit_keys(Firing& firing, auto& key) {
  key("position", firing.position);
  key("delay", firing.delay);
}

void visit_keys(BeamSides& sides, auto& key) {
  key("across", sides.across);
  key("offsets", sides.offsets);
  key("slopes", sides.slopes);
}

void visit_keys(AxialFocus& focus, auto& key) {
  key("offset", focus.offset);
  key("depth", focus.depth);
}

void visit_keys(Transmit& transmit, auto& key) {
  key("wave", transmit.wave);
  key("event", transmit.event);
  key("origin", transmit.origin);
  key("time_zero", transmit.time_zero);
  key("direction", transmit.direction);
  key("source", transmit.source);
  key("axis", transmit.axis);
  key("converging", transmit.converging);
  key("cone_cosine", transmit.cone_cosine);
  key("axial_focus", transmit.axial_focus);
  key("first_sides", transmit.beam[0]);
  key("second_sides", transmit.beam[1]);
  key("beam_margin", transmit.beam_margin);
  key("weight", transmit.weight);
  key("phase", transmit.phase);
  key("firings", transmit.firings);
}

void visit_keys(Receiver& receiver, auto& key) {
  key("channel", receiver.channel);
  key("event", receiver.event);
  key("element", receiver.element);
  key("position", receiver.position);
  key("normal", receiver.normal);
  key("axis", receiver.axis);
  key("weight", receiver.weight);
}

void visit_keys(Group& group, auto& key) {
  key("transmits", group.transmits);
  key("receivers", group.receivers);
}

void visit_keys(Chirp& chirp, auto& key) {
  key("duration", chirp.duration);
  key("start_frequency", chirp.start_frequency);
  key("end_frequency", chirp.end_frequency);
}

void visit_keys(Lens& lens, auto& key) {
  key("thickness", lens.thickness);
  key("sound_speed", lens.sound_speed);
  key("extra_time", lens.extra_time);
}

void visit_keys(Grid& grid, auto& key) {
  key("origin", grid.origin);
  key("first_edge", grid.edges[0]);
  key("second_edge", grid.edges[1]);
  key("third_edge", grid.edges[2]);
  key("counts", grid.counts);
}

void visit_keys(Acquisition& acquisition, auto& key) {
  key("scheme", acquisition.scheme);
  key("events", acquisition.raw.events);
  key("channels", acquisition.raw.channels);
  key("complex", acquisition.raw.complex);
  key("contrast", acquisition.raw.contrast);
  key("sampling_frequency", acquisition.sampling.rate);
  key("start_time", acquisition.sampling.start_time);
  key("demodulation_frequency", acquisition.sampling.mixing_frequency);
  key("pair_gap", acquisition.sampling.pair_gap);
  key("center_frequency", acquisition.pulse.center_frequency);
  key("bandwidth", acquisition.pulse.bandwidth);
  key("transmit_frequency", acquisition.pulse.transmit_frequency);
  key("chirp", acquisition.pulse.chirp);
  key("sound_speed", acquisition.sound_speed);
  key("frame_rate", acquisition.frame_rate);
  key("lens", acquisition.lens);
  key("grid", acquisition.preferences.grid);
  key("notes", acquisition.notes);
  key("warnings", acquisition.warnings);
  key("code", acquisition.code);
  key("decode_matrix", acquisition.decode_matrix);
  key("groups", acquisition.groups);
}

class KeyWriter {
 public:
  void operator()(std::string_view key, auto& value) {
    entries.push_back(fmt::format("{} = {}", key, text(value)));
  }
  template <class Value>
  void operator()(std::string_view key, std::optional<Value>& value) {
    if (value) (*this)(key, *value);
  }
  template <class Value>
  void operator()(std::string_view key, std::vector<Value>& values) {
    if (!values.empty()) entries.push_back(fmt::format("{} = {}", key, text(values)));
  }

  std::vector<std::string> entries;

 private:
  template <class Value>
  static std::string text(Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      std::ostringstream quoted;
      quoted << toml::value(printable(value));
      return quoted.str();
    } else if constexpr (std::is_enum_v<Value>) {
      return fmt::format("\"{}\"", name_of(value));
    } else if constexpr (std::is_arithmetic_v<Value>) {
      return fmt::format("{}", value);
    } else if constexpr (std::is_same_v<Value, Vec3>) {
      return fmt::format("[{}, {}, {}]", value.x, value.y, value.z);
    } else if constexpr (std::ranges::range<Value>) {
      std::vector<std::string> items;
      for (auto& item : value) items.push_back(text(item));
      const bool numbers = std::is_arithmetic_v<std::ranges::range_value_t<Value>>;
      return fmt::format("[{}{}]", numbers ? "" : "\n  ", fmt::join(items, numbers ? ", " : ",\n  "));
    } else {
      KeyWriter inner;
      visit_keys(value, inner);
      return fmt::format("{{{}}}", fmt::join(inner.entries, ", "));
    }
  }
};

class KeyReader {
 public:
  template <class Value>
  static void read(Section table, Value& value) {
    KeyReader reader(table);
    visit_keys(value, reader);
    table.check_all_used();
  }

  void operator()(std::string_view key, bool& value) { value = table_.flag(key); }
  void operator()(std::string_view key, int& value) { value = table_.whole(key); }
  void operator()(std::string_view key, double& value) { value = table_.number(key); }
  void operator()(std::string_view key, std::string& value) { value = printable(table_.text(key)); }
  void operator()(std::string_view key, Vec3& value) {
    const std::vector<double> numbers = table_.list_of(key, 3);
    value = {numbers[0], numbers[1], numbers[2]};
  }
  void operator()(std::string_view key, std::array<double, 2>& value) {
    std::ranges::copy(table_.list_of(key, 2), value.begin());
  }
  void operator()(std::string_view key, std::array<int, 3>& value) {
    std::ranges::transform(table_.list_of(key, 3), value.begin(), [&](double count) {
      return static_cast<int>(whole_number(count, table_.name(key)));
    });
  }
  void operator()(std::string_view key, std::vector<std::string>& texts) {
    if (table_.has(key)) texts = table_.texts(key);
  }
  void operator()(std::string_view key, DecodeMatrix& matrix) {
    if (!table_.has(key)) return;
    const std::size_t events = table_.whole("events");
    const std::vector<double> numbers = table_.array(key).numbers;
    matrix = table_.table(key, numbers.size() / std::max<std::size_t>(events, 1), events);
    if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }))
      throw table_.error(key, "holds a number that is not finite");
  }
  template <class Value>
  void operator()(std::string_view key, std::optional<Value>& value) {
    if (table_.has(key)) (*this)(key, value.emplace());
  }
  template <class Value>
  void operator()(std::string_view key, std::vector<Value>& values) {
    if (!table_.has(key)) return;
    for (const Section& item : table_.sections(key, {})) read(item, values.emplace_back());
  }
  template <class Value>
  void operator()(std::string_view key, Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      const auto names = enum_names(Value{});
      const auto found = std::ranges::find(names, table_.text(key));
      if (found == names.end()) throw table_.error(key, fmt::format("is none of {}", fmt::join(names, ", ")));
      value = static_cast<Value>(found - names.begin());
    } else {
      read(table_.section(key, {}), value);
    }
  }

 private:
  explicit KeyReader(Section& table) : table_(table) {}

  Section& table_;
};

// What `validate` leaves to the readers, which build it themselves.
void check_recorded(const Acquisition& acquisition) {
  const auto require = [](bool holds, std::string_view what) {
    if (!holds) throw InputError("[recorded] has {}", what);
  };
  const Pulse& pulse = acquisition.pulse;
  require((acquisition.code == Decode::matrix) != acquisition.decode_matrix.empty(),
          "a code that does not go with its decode_matrix");
  require(pulse.bandwidth.value_or(1) > 0 && acquisition.frame_rate.value_or(1) > 0 &&
              acquisition.sampling.pair_gap >= 0 && (!pulse.chirp || pulse.chirp->duration > 0) &&
              (!acquisition.lens || (acquisition.lens->thickness > 0 && acquisition.lens->sound_speed > 0)),
          "a bandwidth, rate, duration or lens that is not above 0");
  for (const Group& group : acquisition.groups) {
    for (const Receiver& receiver : group.receivers)
      require(receiver.element.value_or(0) < max_channels, "an element past the limit");
  }
}

}  // namespace

std::string recorded_description(const Acquisition& acquisition, const std::string& samples) {
  Acquisition copy = acquisition;
  KeyWriter keys;
  visit_keys(copy, keys);
  KeyWriter data;
  if (std::string file = samples; !file.empty()) data("file", file);
  data.entries.emplace_back(R"(axes = ["frame", "event", "channel", "sample"])");
  return fmt::format("version = 1\n\n[data]\n{}\n\n[recorded]  # In SI units\n{}\n{}",
                     fmt::join(data.entries, "\n"), fmt::join(keys.entries, "\n"),
                     medium_tables(acquisition.medium));
}

std::unique_ptr<Source> open_recorded(Section& top, const Samples& samples,
                                      const std::optional<Medium>& medium) {
  Acquisition acquisition;
  KeyReader::read(top.section("recorded", {}), acquisition);
  check_recorded(acquisition);
  samples.expect(Role::event, acquisition.raw.events, "recorded.events");
  samples.expect(Role::channel, acquisition.raw.channels, "recorded.channels");
  Frames frames = array_frames(samples);
  RawLayout& layout = frames.layout;
  if (layout.complex != acquisition.raw.complex) {
    throw InputError("{} is {}, and recorded.complex says otherwise", samples.name(),
                     layout.complex ? "complex" : "real");
  }
  layout.contrast = acquisition.raw.contrast;
  if (layout.samples % layout.firings_per_event() != 0)
    throw InputError("{} samples cannot be {} firings", layout.samples, layout.firings_per_event());
  layout.samples /= layout.firings_per_event();
  acquisition.medium = medium.value_or(Medium{});
  return source_of(std::move(acquisition), std::move(frames));
}

}  // namespace glbeam::io
