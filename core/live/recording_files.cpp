#include "core/live/recording_files.hpp"

#include <fstream>
#include <system_error>

#include "core/io/bp/writer.hpp"
#include "core/io/container/limits.hpp"
#include "core/io/description/recorded.hpp"
#include "core/io/settings_file.hpp"
#include "core/io/write/npy_header.hpp"
#include "core/model/traces.hpp"
#include "core/schemes/as_settings.hpp"
#include "core/schemes/resolve.hpp"

namespace glbeam::live {
namespace {

/// What gives `setup`'s images from a file with the header of `recorded`.
Settings block_settings(const Setup& setup, const Setup& recorded) {
  const Recipe recipe = resolve(setup.acquisition, setup.settings.beamform);
  const auto time_zero = [](const Setup& of) {
    return of.acquisition.groups.front().transmits.front().time_zero;
  };
  Settings settings{.beamform = {.decode = recipe.decode,
                                 .sound_speed = recipe.sound_speed,
                                 .f_number = recipe.f_number,
                                 .transmit_apodization = recipe.transmit_apodization,
                                 .interpolation = recipe.interpolation,
                                 .beamformer = recipe.beamformer,
                                 .time_offset = time_zero(setup) - time_zero(recorded),
                                 .average = setup.settings.beamform.average,
                                 .algorithm = setup.settings.beamform.algorithm,
                                 .path = setup.settings.beamform.path,
                                 .element_delays = setup.settings.beamform.element_delays}};
  if (!setup.acquisition.medium.empty()) settings.beamform.medium = setup.acquisition.medium;
  if (setup.acquisition.pulse.center_frequency != recorded.acquisition.pulse.center_frequency)
    settings.beamform.center_frequency = setup.acquisition.pulse.center_frequency;
  set_grid(settings.beamform, recipe.grid);
  set_filter(settings.beamform, recipe.filter);
  return settings;
}

Settings stream_settings(const Setup& setup) {
  Settings settings = setup.settings;
  settings.source = {};
  if (!searches(settings)) settings.beamform = resolved_settings(setup.acquisition, settings.beamform);
  return settings;
}

std::vector<std::byte> frames_header(const Setup& setup, std::size_t frames) {
  if (!setup.reader) return io::plain_bp_header(setup.description, frames);
  const RawLayout traces = trace_layout(setup.acquisition.raw);
  constexpr std::array real_types{"<i2", "<f2", "<f4"};
  const std::string text = io::npy_header(
      traces.complex ? "<c8" : real_types.at(static_cast<std::size_t>(traces.kind)),
      fmt::format("{}, {}, {}, {}", frames, traces.events, traces.channels, traces.channel_stride));
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

/// A frame as its file holds it, which may be in `room`.
std::span<const std::byte> as_recorded(const Setup& setup, std::span<const std::byte> frame,
                                       std::vector<std::byte>& room) {
  const RawLayout& raw = setup.acquisition.raw;
  if (!setup.reader || trace_layout(raw) == raw) return frame;
  room.resize(trace_layout(raw).frame_bytes());
  copy_traces(raw, frame, room);
  return room;
}

}  // namespace

std::string recording_extension(const Setup& setup) { return setup.reader ? ".toml" : ".bp"; }

std::vector<std::filesystem::path> recording_files(const std::filesystem::path& file) {
  const std::filesystem::path stem = file.parent_path() / file.stem();
  const auto named = [&](const char* ending) { return std::filesystem::path(stem) += ending; };
  return {file, file.extension() == ".bp" ? file : named(".npy"), named("-settings.toml")};
}

void check_recording_name(const std::filesystem::path& file) {
  if (file.extension() != ".bp" && file.extension() != ".toml")
    throw InputError("a recording is a .bp file, or for a stream a .toml file, which {} is not",
                     file.string());
  const std::vector<std::filesystem::path> files = recording_files(file);
  if (std::filesystem::exists(files[1]) && !std::filesystem::exists(file))
    throw InputError("{} exists, and would be replaced by the frames; choose another name",
                     files[1].string());
  for (const std::filesystem::path& each : files) const io::PendingFile trial(each);
}

void save_clip(const Clip& clip, const std::filesystem::path& file) {
  const Setup& setup = *clip.setup();
  if (file.extension() != recording_extension(setup))
    throw InputError("a recording is a {} file, which {} is not", recording_extension(setup), file.string());
  check_recording_name(file);
  const std::filesystem::path frames_file = recording_files(file)[1];
  std::optional<io::PendingFile> description;
  if (setup.reader) {
    const std::string text = io::recorded_description(setup.acquisition, frames_file.filename().string());
    if (text.size() > io::limits::description_bytes)
      throw InputError("the acquisition takes {} bytes to describe, too many to be read again", text.size());
    description.emplace(file).append(text);
    description->close();
  }
  io::PendingFile output(frames_file);
  output.require_space(clip.frame_count() * clip.frame(0).size());
  output.append(frames_header(setup, clip.frame_count()));
  std::vector<std::byte> room;
  for (std::size_t index = 0; index < clip.frame_count(); ++index)
    output.append(as_recorded(setup, clip.frame(index), room));
  output.close();
  save_recording_settings(file, setup, setup);
  output.commit();
  if (description) description->commit();
}

void append_frame(const std::filesystem::path& file, const Setup& first, std::size_t count,
                  std::span<const std::byte> frame) {
  const std::filesystem::path frames_file = recording_files(file)[1];
  std::fstream output(frames_file, std::ios::in | std::ios::out | std::ios::binary);
  const auto write_at = [&](std::size_t offset, std::span<const std::byte> bytes) {
    output.seekp(static_cast<std::streamoff>(offset));
    if (!output.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush()) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + frames_file.string());
    }
  };
  const std::vector<std::byte> header = frames_header(first, count + 1);
  std::vector<std::byte> room;
  frame = as_recorded(first, frame, room);
  // The header counts a frame only once that is whole.
  write_at(header.size() + count * frame.size(), frame);
  write_at(0, header);
}

void save_recording_settings(const std::filesystem::path& file, const Setup& setup, const Setup& first) {
  io::write_settings(recording_files(file).back(),
                     setup.reader ? stream_settings(setup) : block_settings(setup, first));
}

}  // namespace glbeam::live
