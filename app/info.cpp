#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/messages.hpp"
#include "app/options.hpp"
#include "core/io/open.hpp"
#include "core/io/settings_file.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/pipeline/headless_gpu.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/schemes/plausibility.hpp"
#include "core/schemes/sector.hpp"
#include "core/settings/medium_text.hpp"
#include "core/settings/settings_text.hpp"
#include "core/settings/value_text.hpp"
#include "core/stages/beamform/stage.hpp"

namespace glbeam::app {
namespace {

using Json = nlohmann::ordered_json;

Json json_or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json millimetres_json(const Vec3& metres) { return {metres.x * 1e3, metres.y * 1e3, metres.z * 1e3}; }

Json device_json(const gl::DeviceInfo& device) {
  return {{"renderer", device.renderer},
          {"version", device.version},
          {"software", device.limits.software},
          {"memory_bytes", device.limits.memory_bytes}};
}

Json acquisition_json(const Source& source) {
  const Acquisition& acquisition = source.acquisition();
  const RawLayout& raw = acquisition.raw;
  std::vector<std::string> notes = acquisition.warnings;
  notes.insert(notes.end(), acquisition.notes.begin(), acquisition.notes.end());
  return {{"scheme", acquisition.scheme},
          {"frames", source.frame_count()},
          {"events", raw.events},
          {"channels", raw.channels},
          {"samples", raw.samples},
          {"sample_type", name_of(raw.kind)},
          {"complex", raw.complex},
          {"code", name_of(acquisition.code)},
          {"sampling_frequency_hz", acquisition.sampling.rate},
          {"center_frequency_hz", acquisition.pulse.center_frequency},
          {"transmit_frequency_hz", json_or_null(acquisition.pulse.transmit_frequency)},
          {"bandwidth_hz", json_or_null(acquisition.pulse.bandwidth)},
          {"demodulation_frequency_hz", acquisition.sampling.mixing_frequency},
          {"start_time_s", acquisition.sampling.start_time},
          {"sound_speed_m_per_s", acquisition.sound_speed},
          {"frame_rate_hz", json_or_null(acquisition.frame_rate)},
          {"notes", notes}};
}

Json setting_json(const SettingText& setting) {
  if (setting.is_automatic()) return {};
  switch (setting.type) {
    case SettingType::boolean:
    case SettingType::integer:
    case SettingType::real:
      return Json::parse(setting.value);
    case SettingType::axis: {
      const Axis axis = parse_axis(setting.value, 0).value();
      return {{"first", axis.first}, {"last", axis.last}, {"count", axis.count}};
    }
    case SettingType::list:
      return parse_list(setting.value).value();
    case SettingType::reals:
      return parse_reals(setting.value).value();
    default:
      return setting.value;
  }
}

Json images_json(const Pipeline& pipeline, std::size_t count) {
  const Grid grid = pipeline.shape().grid;
  Json shape{count / pipeline.transmit_count().value_or(1), grid.counts[2], grid.counts[1], grid.counts[0]};
  if (const auto transmits = pipeline.transmit_count()) shape.insert(shape.begin() + 1, *transmits);
  if (grid.apex) return {{"shape", shape}, {"apex_mm", millimetres_json(*grid.apex)}};
  return {{"shape", shape},
          {"origin_mm", millimetres_json(grid.origin)},
          {"steps_mm",
           {millimetres_json(grid.step(0)), millimetres_json(grid.step(1)), millimetres_json(grid.step(2))}}};
}

Json plan_json(const BeamformStage& stage) {
  const Plan& plan = stage.latest_plan();
  Json passes = Json::array();
  for (const Pass& pass : plan.graph.distinct_passes()) {
    const ShaderVariant& variant = pass.shader;
    Json baked = Json::object();
    for (const auto& each : variant.baked) {
      baked[std::string(each.name)] = each.label.empty() ? Json(each.value) : Json(each.label);
    }
    passes.push_back({{"name", pass.name},
                      {"shader", variant.file},
                      {"workgroup", {variant.workgroup.x, variant.workgroup.y, variant.workgroup.z}},
                      {"baked", baked}});
  }
  Json json{{"memory_bytes", plan.graph.bytes()}, {"passes", passes}};
  if (Factorization* factorization = stage.factorization()) {
    const factorized::Prediction prediction = factorization->prediction();
    json["factorized"] = {{"ms", prediction.seconds * 1e3},
                          {"direct_ms", prediction.direct_seconds * 1e3},
                          {"error_db", prediction.error_db}};
  }
  return json;
}

void print_json(const Json& report) {
  Json whole{{"format_version", 1}};
  whole.update(report);
  fmt::print("{}\n", whole.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_row(std::string_view name, std::string_view text) {
  fmt::print("  {:<22}{}\n", name, one_line(text));
}

void print_acquisition(const Source& source) {
  const Acquisition& acquisition = source.acquisition();
  const RawLayout& raw = acquisition.raw;
  fmt::print("Acquisition\n");
  print_row("scheme", acquisition.scheme);
  print_row("frames",
            fmt::format("{}{}", source.frame_count(),
                        acquisition.frame_rate ? fmt::format(", at {:g} Hz", *acquisition.frame_rate) : ""));
  print_row("frame", fmt::format("{} events x {} channels x {} samples, {} {}", raw.events, raw.channels,
                                 raw.samples, raw.complex ? "complex" : "real", name_of(raw.kind)));
  print_row("code", name_of(acquisition.code));
  print_row("sampling", fmt::format("{:g} MHz, from {:g} us", acquisition.sampling.rate / 1e6,
                                    acquisition.sampling.start_time * 1e6));
  print_row("centre frequency", fmt::format("{:g} MHz", acquisition.pulse.center_frequency / 1e6));
  if (acquisition.pulse.is_harmonic())
    print_row("transmit frequency",
              fmt::format("{:g} MHz", acquisition.pulse.transmit_frequency.value_or(0) / 1e6));
  print_row("sound speed", fmt::format("{:g} m/s", acquisition.sound_speed));
  for (const std::string& note : acquisition.notes) print_row("note", note);
}

void print_settings(const Settings& settings) {
  fmt::print("Settings\n");
  for (const SettingText& setting : settings_as_text(settings)) {
    const bool is_unused = setting.type == SettingType::reals
                               ? setting.value == "none"
                               : setting.info.name == "filter_shift" && settings.beamform.filter_taps.empty();
    if (setting.value == automatic_text || is_unused || setting.group == DisplaySettings::heading) continue;
    if (setting.type == SettingType::medium) {
      print_row(setting.info.name, summarize_medium(settings.beamform.medium.value()));
      continue;
    }
    print_row(setting.info.name,
              fmt::format("{}{}{}", setting.value, setting.info.unit.empty() ? "" : " ", setting.info.unit));
  }
}

void print_plan(const gl::DeviceInfo& device, Pipeline& pipeline, std::size_t count) {
  const Plan& plan = pipeline.beamformer().latest_plan();
  const auto [nx, ny, nz] = pipeline.shape().grid.counts;
  fmt::print("Plan\n");
  print_row("device", device.renderer);
  const std::optional<std::size_t> transmits = pipeline.transmit_count();
  print_row("images", fmt::format("{} of {} x {} x {} voxels ({}){}", count, nz, ny, nx,
                                  pipeline.shape().grid.apex ? "distance, elevation, azimuth" : "z, y, x",
                                  transmits ? fmt::format(", {} for each frame", *transmits) : ""));
  print_row("GPU memory", fmt::format("{:.1f} MB", static_cast<double>(plan.graph.bytes()) / 1e6));
  if (Factorization* factorization = pipeline.beamformer().factorization()) {
    const factorized::Prediction prediction = factorization->prediction();
    print_row("predicted time",
              fmt::format("{:.3g} ms a frame on an H100 at fast precision; the direct sum {:.3g} ms",
                          prediction.seconds * 1e3, prediction.direct_seconds * 1e3));
    print_row("predicted error",
              fmt::format("{:.0f} dB, against band-limited interpolation", prediction.error_db));
  }
  for (const Pass& pass : plan.graph.distinct_passes()) print_row(pass.name, pass.shader.file);
}

void list_gl_devices(const Options& options) {
  if (options.settings != Settings{} || options.settings_file || options.save_settings || options.device ||
      options.gpu_memory) {
    throw InputError("those options need a source: a file, or --demo NAME");
  }
  Json devices = Json::array();
  for (const gl::DeviceInfo& device : gl::list_devices()) {
    if (!options.json) fmt::print("{}: {}, OpenGL {}\n", devices.size(), device.renderer, device.version);
    devices.push_back(device_json(device));
  }
  if (devices.empty()) throw std::runtime_error("no device gives OpenGL 4.5 through EGL");
  if (options.json) print_json({{"devices", devices}});
}

std::shared_ptr<Source> open_or_survey(const Options& options) {
  try {
    return open_source(options.source, options.settings);
  } catch (const io::UnknownFormat& unknown) {
    if (!options.json) fmt::print("{}", io::survey(unknown.file()));
    std::fflush(stdout);
    throw;
  }
}

}  // namespace

ExitCode run_info(const Options& options) {
  if (options.source == SourceSpec{}) {
    list_gl_devices(options);
    return exit_success;
  }
  const auto source = open_or_survey(options);
  HeadlessGpu gpu(options.device, program_folders());
  Pipeline pipeline(gpu.programs(), gpu.limits(options.gpu_memory));
  pipeline.configure(source, for_numbers(options.settings));  // As `capture` does for a data output.
  pipeline.prepare();
  const std::size_t count = pipeline.written_count(options.source.is_demo());
  pipeline.plan_series(count);
  const Settings resolved = pipeline.resolved_settings();
  say_notes(override_warnings(source->acquisition(), options.from_file, options.settings.beamform));
  const Report report = pipeline.report();
  say_notes(report.notes);
  say_warnings(source->acquisition().warnings);
  say_warnings(report.warnings);

  if (options.settings_file) io::protect_input(*options.settings_file);
  if (options.save_settings) {
    Settings saved = resolved;
    // Nothing here says whether they are for pictures or for numbers.
    if (!uses_ensembles(saved)) saved.beamform.precision = options.settings.beamform.precision;
    // With x written in, a picture would no longer be cropped by itself.
    if (cropping_sector(source->acquisition(), options.settings.beamform, options.settings.display))
      saved.display.crop_to_sector = true;
    io::write_settings(*options.save_settings, saved);
  }
  if (options.json) {
    Json settings;
    for (const SettingText& each : settings_as_text(resolved))
      settings[std::string(each.info.name)] = setting_json(each);
    print_json({{"acquisition", acquisition_json(*source)},
                {"settings", settings},
                {"images", images_json(pipeline, count)},
                {"device", device_json(gpu.device())},
                {"plan", plan_json(pipeline.beamformer())}});
  } else {
    print_acquisition(*source);
    print_settings(resolved);
    print_plan(gpu.device(), pipeline, count);
  }
  return exit_success;
}

}  // namespace glbeam::app
