#include "core/io/description/description.hpp"

#include "core/io/bp/reader.hpp"
#include "core/io/container/limits.hpp"
#include "core/io/description/parts.hpp"
#include "core/io/description/recorded.hpp"
#include "core/io/read/series.hpp"
#include "core/io/read/spectrum.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/schemes/filter_design.hpp"
#include "core/schemes/refraction.hpp"
#include "core/schemes/sequence.hpp"

namespace glbeam::io {
namespace {

constexpr int description_version = 1;
constexpr std::size_t telling_bytes = 32768;
constexpr int most_nested_descriptions = 4;

/// From the descriptions whose `parameters` led to a file.
struct Outer {
  int depth = 0;
  std::optional<Medium> medium;
};

std::unique_ptr<Source> open_for_samples(const std::filesystem::path& file, const Samples& samples,
                                         const Settings& settings, const Outer& outer);

Stated described_value(Section& section, std::string_view key, double unit) {
  if (!section.has(key)) return {std::nullopt, section.name(key)};
  return {section.positive(key) * unit, section.name(key)};
}

Sampling described_sampling(Section& timing, bool complex) {
  Sampling sampling{timing.positive("sampling_frequency_mhz") * 1e6,
                    timing.list("start_time_us").front() * 1e-6};
  if (complex) {
    if (!timing.has("demodulation_frequency_mhz")) {
      throw timing.error("demodulation_frequency_mhz",
                         "is missing; complex samples need it (0 for analytic RF)");
    }
    sampling.mixing_frequency = timing.number("demodulation_frequency_mhz") * 1e6;
  } else if (timing.flag("quadrature_pairs")) {
    sampling.pair_gap = 0.25 / (timing.positive("demodulation_frequency_mhz") * 1e6);
  }
  return sampling;
}

Recording described_recording(Section& timing, Frames frames, const Settings& settings) {
  const Sampling sampling = described_sampling(timing, frames.layout.complex);
  Stated frequency = described_value(timing, "center_frequency_mhz", 1e6);
  std::optional<Pulse> chirp;
  if (timing.has("chirp_duration_us") || timing.has("chirp_start_mhz") || timing.has("chirp_end_mhz")) {
    chirp = chirp_pulse({timing.positive("chirp_duration_us") * 1e-6,
                         timing.positive("chirp_start_mhz") * 1e6, timing.positive("chirp_end_mhz") * 1e6});
    if (!frequency.value) frequency.value = chirp->center_frequency;
  }
  if (!frequency.value && sampling.pair_gap > 0) frequency.value = 0.25 / sampling.pair_gap;

  Recording recording(std::move(frames), sampling, described_value(timing, "sound_speed_m_per_s", 1),
                      frequency, settings);
  Acquisition& acquisition = recording.acquisition;
  acquisition.pulse.transmit_frequency =
      chirp ? std::nullopt : described_value(timing, "transmit_frequency_mhz", 1e6).value;
  if (chirp) acquisition.pulse = received_at(*chirp, acquisition.pulse.center_frequency);
  if (const auto fraction = described_value(timing, "bandwidth_percent", 0.01).value) {
    if (*fraction >= 2) throw timing.error("bandwidth_percent", "is 200 or more; expected less");
    recording.set_relative_bandwidth(fraction);
  }
  acquisition.frame_rate = described_value(timing, "frame_rate_hz", 1).value;
  return recording;
}

// Users often know a pulse-inversion sequence by the frequency that was sent, which its sum cancels.
void check_harmonic_band(Recording& recording) {
  Acquisition& acquisition = recording.acquisition;
  const Sampling& sampling = acquisition.sampling;
  if (acquisition.raw.contrast != Contrast::a2 || acquisition.raw.complex || sampling.pair_gap != 0) return;
  std::vector<std::byte> frame(acquisition.raw.frame_bytes());
  recording.frames.read(0, frame);
  const double found = estimate_frequency(acquisition.raw, frame).value_or(0) * sampling.rate;
  if (found < 1.5 * acquisition.pulse.center_frequency) return;
  acquisition.warnings.push_back(
      fmt::format("the summed firings have their echoes at {:.3g} MHz, but {:g} MHz is imaged; "
                  "center_frequency_mhz is the "
                  "harmonic's, and transmit_frequency_mhz the pulse's",
                  found / 1e6, acquisition.pulse.center_frequency / 1e6));
}

void describe_event_times(Section& timing, Acquisition& acquisition) {
  const bool coded = acquisition.code != Decode::none;
  const std::vector<double> delays = timing.list_of("pulse_delay_us", acquisition.raw.events, 0);
  if (coded && std::ranges::min(delays) != std::ranges::max(delays)) {
    throw timing.error("pulse_delay_us",
                       "differs between events, which cannot then be decoded; expected one value");
  }
  for (Group& group : acquisition.groups) {
    for (Transmit& wave : group.transmits) wave.time_zero += delays[coded ? 0 : wave.event] * 1e-6;
  }
  std::vector<double> starts = timing.list("start_time_us");
  if (starts.size() > 1) starts = timing.list_of("start_time_us", acquisition.raw.events);
  for (double& start : starts) start *= 1e-6;
  set_start_times(acquisition, starts);
}

std::unique_ptr<Source> open_whole_acquisition(Section& top, Section& data, Samples samples,
                                               const Settings& settings, const Outer& outer) {
  samples.in_order = data.flag("frames_in_order") || samples.in_order;
  const std::string_view key = top.has("recorded") ? "recorded" : "parameters";
  if (samples.axis(Role::acquisition))
    throw data.error("axes", fmt::format("has an acquisition axis, which does not go with {}", key));
  top.pass_over({key});
  top.check_all_used();
  data.check_all_used();
  if (top.has("recorded")) {
    const Choice only(std::vector<std::string>{"the recorded one"}, settings);
    return open_recorded(top, samples, outer.medium);
  }
  if (outer.depth == most_nested_descriptions)
    throw top.error("parameters", "leads from one description to another without end");
  Settings stated = settings;
  // So that a reader does not warn of a wedge that it cannot use.
  if (outer.medium) stated.beamform.medium = outer.medium;
  return open_for_samples(top.path("parameters"), samples, stated, {outer.depth + 1, outer.medium});
}

Section top_section(std::string_view text, const std::filesystem::path& folder) {
  Section top = Section::parse(
      text, folder, {"version", "parameters", "data", "timing", "probe", "transmit", "medium", "recorded"});
  if (!top.has("version"))
    throw InputError("version is missing; start the description with version = {}", description_version);
  if (top.number("version") != description_version) {
    throw top.error("version", fmt::format("is {}; expected {}. A later one needs a newer glbeam",
                                           top.number("version"), description_version));
  }
  return top;
}

Section data_section(Section& top) {
  return top.optional_section(
      "data",
      {"file", "array", "axes", "type", "shape", "byte_order", "header_bytes", "samples_per_event", "events",
       "channel_map", "contrast", "receive_elements", "trace_events", "trace_elements", "frames_in_order"});
}

std::unique_ptr<Source> open_described(Section& top, Section& data,
                                       const std::function<Samples()>& open_samples, const Settings& settings,
                                       Outer outer = {}) {
  if (top.has("medium")) outer.medium = outer.medium.value_or(described_medium(top));
  if (top.has("parameters") || top.has("recorded"))
    return open_whole_acquisition(top, data, open_samples(), settings, outer);
  Section timing =
      top.section("timing", {"sampling_frequency_mhz", "start_time_us", "sound_speed_m_per_s",
                             "center_frequency_mhz", "bandwidth_percent", "demodulation_frequency_mhz",
                             "quadrature_pairs", "pulse_delay_us", "chirp_duration_us", "chirp_start_mhz",
                             "chirp_end_mhz", "frame_rate_hz", "transmit_frequency_mhz"});
  Section probe =
      top.section("probe", {"type", "elements", "pitch_mm", "radius_mm", "x_mm", "y_mm", "z_mm",
                            "azimuth_deg", "elevation_deg", "lens_thickness_mm", "lens_sound_speed_m_per_s"});
  Section transmit = top.section(
      "transmit", {"type", "time_zero", "angles_deg", "elevation_angles_deg", "x_mm", "y_mm", "z_mm",
                   "elements", "delays_us", "apodization", "code", "transmit_on", "receive_on",
                   "focus_depth_mm", "focus_offset_mm", "sparse_elements", "readi_groups", "readi_group"});
  Samples samples = open_samples();
  std::vector<std::string> labels(std::min<std::size_t>(samples.length(Role::acquisition), 1 << 20));
  for (std::size_t index = 0; index < labels.size(); ++index)
    labels[index] = fmt::format("slice {} of {}", index, samples.name());
  const Choice choice(labels, settings);
  samples.narrow(Role::acquisition, choice.index, 1);

  DescribedData described = described_data(data, samples, [&](const std::vector<int>& event_numbers) {
    const auto varies = [&](std::string_view key) {
      return timing.has(key) && std::ranges::min(timing.list(key)) != std::ranges::max(timing.list(key));
    };
    return varies("start_time_us") || varies("pulse_delay_us") ? std::vector<int>()
                                                               : described_senders(transmit, event_numbers);
  });
  Recording recording = described_recording(timing, std::move(described.frames), settings);
  for (const std::string& note : described.notes) recording.note("{}", note);
  describe_geometry(probe, transmit, described, recording);
  describe_event_times(timing, recording.acquisition);
  if (probe.has("lens_thickness_mm") || probe.has("lens_sound_speed_m_per_s")) {
    add_lens_delay(recording.acquisition.groups,
                   recording.set_lens(probe.positive("lens_thickness_mm") * 1e-3,
                                      probe.positive("lens_sound_speed_m_per_s")));
  }
  recording.acquisition.medium = outer.medium.value_or(Medium{});
  check_harmonic_band(recording);
  for (const Section* section : {&data, &timing, &probe, &transmit}) section->check_all_used();
  choice.report(recording);
  return make_source(std::move(recording), "description");
}

std::unique_ptr<Source> open_description_for(std::string_view text, const std::filesystem::path& folder,
                                             const Samples& samples, Settings settings, const Outer& outer) {
  Section top = top_section(text, folder);
  Section data = data_section(top);
  if (data.has("file")) top.set_default_file(data.path("file"));
  data.pass_over({"array", "axes", "type", "shape", "byte_order", "header_bytes"});
  // Its acquisitions are slices of the samples that give way.
  if (!top.has("parameters")) settings.source.acquisition.reset();
  const auto open_samples = [&] { return samples; };
  return open_described(top, data, open_samples, settings, outer);
}

std::unique_ptr<Source> open_for_samples(const std::filesystem::path& file, const Samples& samples,
                                         const Settings& settings, const Outer& outer) {
  const std::optional<std::string> text = description_text(file);
  return naming(file, [&] {
    if (text) return open_description_for(*text, file.parent_path(), samples, settings, outer);
    if (is_bp(file)) return open_bp_parameters(file, samples, settings, outer.medium.value_or(Medium{}));
    auto source = read_known_format({require_container(file), settings, samples}, outer.medium);
    if (!source) throw InputError("found no parameters of a known format ({})", known_format_names());
    return source;
  });
}

}  // namespace

std::unique_ptr<Source> open_with_parameters(const std::filesystem::path& file, const Samples& samples,
                                             const Settings& settings) {
  return open_for_samples(file, samples, settings, {});
}

std::optional<std::string> description_text(const std::filesystem::path& file) {
  return naming(file, [&]() -> std::optional<std::string> {
    const BytesPtr bytes = file_bytes(file);
    if (bytes->size() == 0) throw InputError("the file is empty");
    if (!is_description(file, bytes->peek(0, telling_bytes))) return std::nullopt;
    if (bytes->size() > limits::description_bytes) {
      throw InputError("a description may have {} bytes, not {}", limits::description_bytes, bytes->size());
    }
    protect_input(file);
    return bytes->peek(0, bytes->size());
  });
}

bool is_description(const std::filesystem::path& file, std::string_view first_bytes) {
  const auto holds = [&](std::string_view part) { return first_bytes.find(part) != std::string_view::npos; };
  return file.extension() == ".toml" || (!holds(std::string_view("\0", 1)) && holds("[data]"));
}

std::unique_ptr<Source> open_description(std::string_view text, const std::filesystem::path& folder,
                                         const Settings& settings,
                                         const std::optional<std::filesystem::path>& data_file) {
  Section top = top_section(text, folder);
  if (!top.has("data")) throw InputError("data is missing");
  Section data = data_section(top);
  const std::filesystem::path named = data.has("file") || !data_file ? data.path("file") : *data_file;
  const std::filesystem::path file = data_file.value_or(named);
  top.set_default_file(file);
  const auto open_samples = [&] { return described_samples(data, file); };
  return watching(file, [&] { return open_described(top, data, open_samples, settings); });
}

std::unique_ptr<Source> open_description(std::string_view text, const Samples& samples) {
  Section top = Section::parse(text, {}, {"data", "timing", "probe", "transmit"});
  Section data = data_section(top);
  const auto open_samples = [&] { return samples; };
  return open_described(top, data, open_samples, {});
}

}  // namespace glbeam::io
