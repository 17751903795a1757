#include "core/live/recorder.hpp"

#include <fstream>
#include <system_error>

#include "core/io/bp/writer.hpp"
#include "core/io/settings_file.hpp"
#include "core/model/error.hpp"
#include "core/schemes/as_settings.hpp"
#include "core/schemes/resolve.hpp"

namespace glbeam::live {
namespace {

std::filesystem::path settings_beside(const std::filesystem::path& file) {
  return file.parent_path() / (file.stem().string() + "-settings.toml");
}

void require_bp_name(const std::filesystem::path& file) {
  if (file.extension() != ".bp")
    throw InputError("a recording is a .bp file, which {} is not", file.string());
}

/// What gives `setup`'s images from a file with the header of `recorded`.
Settings recording_settings(const Setup& setup, const Setup& recorded) {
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

}  // namespace

void save_clip(const Clip& clip, const std::filesystem::path& file) {
  require_bp_name(file);
  const Setup& setup = *clip.setup();
  io::PendingFile output(file);
  output.require_space(clip.frame_count() * clip.frame(0).size());
  output.append(io::plain_bp_header(setup.description, clip.frame_count()));
  for (std::size_t index = 0; index < clip.frame_count(); ++index) output.append(clip.frame(index));
  output.close();
  io::write_settings(settings_beside(file), recording_settings(setup, setup));
  output.commit();
}

void Recorder::start(const std::filesystem::path& file) {
  require_bp_name(file);
  const io::PendingFile trial(file);
  const io::PendingFile settings_trial(settings_beside(file));
  const std::scoped_lock lock(writing_, reporting_);
  first_file_ = file;
  series_.clear();
  status_ = {.on = true};
}

void Recorder::stop() {
  const std::scoped_lock lock(reporting_);
  status_.on = false;
}

RecordingStatus Recorder::status() const {
  const std::scoped_lock lock(reporting_);
  return status_;
}

std::filesystem::path Recorder::next_file() const {
  if (series_.empty()) return first_file_;
  for (std::size_t number = series_.size() + 1;; ++number) {
    auto file = first_file_.parent_path() / fmt::format("{}-{}.bp", first_file_.stem().string(), number);
    if (!std::filesystem::exists(file) && !std::filesystem::exists(settings_beside(file))) return file;
  }
}

// Gives the file's name if it is a new one.
std::filesystem::path Recorder::write(const std::shared_ptr<const Setup>& setup,
                                      std::span<const std::byte> frame, int block) {
  const auto found = series_.find({block, setup->meaning});
  if (found == series_.end()) {
    std::filesystem::path file = next_file();
    save_clip(*Ring(0).add(setup, 0, frame), file);
    series_[{block, setup->meaning}] = {file, setup, setup, 1};
    return file;
  }

  Series& series = found->second;
  if (std::exchange(series.latest, setup) != setup)
    io::write_settings(settings_beside(series.file), recording_settings(*setup, *series.first));
  const std::vector<std::byte> header = io::plain_bp_header(series.first->description, series.frames + 1);
  std::fstream file(series.file, std::ios::in | std::ios::out | std::ios::binary);
  const auto write_at = [&](std::size_t offset, std::span<const std::byte> bytes) {
    file.seekp(static_cast<std::streamoff>(offset));
    if (!file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush()) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + series.file.string());
    }
  };
  // The header counts a frame only once that is whole.
  write_at(header.size() + series.frames * frame.size(), frame);
  write_at(0, header);
  ++series.frames;
  return {};
}

void Recorder::add(const std::shared_ptr<const Setup>& setup, std::span<const std::byte> frame, int block) {
  const std::scoped_lock writing(writing_);
  if (!status().on) return;
  try {
    const std::filesystem::path new_file = write(setup, frame, block);
    const std::scoped_lock lock(reporting_);
    if (!new_file.empty()) status_.files.push_back(new_file);
    ++status_.frames;
    status_.bytes += frame.size();
  } catch (const std::exception& error) {
    const std::scoped_lock lock(reporting_);
    status_.on = false;
    status_.error = error.what();
  }
}

}  // namespace glbeam::live
