#include "core/live/recorder.hpp"

#include <algorithm>

namespace glbeam::live {

void Recorder::start(const std::filesystem::path& file) {
  check_recording_name(file);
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

std::filesystem::path Recorder::next_file(const Setup& setup) const {
  const std::string extension = recording_extension(setup);
  if (series_.empty() && first_file_.extension() == extension) return first_file_;
  const auto exists = [](const std::filesystem::path& file) { return std::filesystem::exists(file); };
  for (std::size_t number = series_.size() + 1;; ++number) {
    auto file = first_file_.parent_path() /
                (first_file_.stem().string() + (number == 1 ? "" : fmt::format("-{}", number)) + extension);
    if (std::ranges::none_of(recording_files(file), exists)) return file;
  }
}

// Gives the file's name if it is a new one.
std::filesystem::path Recorder::write(const std::shared_ptr<const Setup>& setup,
                                      std::span<const std::byte> frame, int block) {
  const auto found = series_.find({block, setup->meaning});
  if (found == series_.end()) {
    std::filesystem::path file = next_file(*setup);
    save_clip(*Ring(0).add(setup, 0, frame), file);
    series_[{block, setup->meaning}] = {file, setup, setup, 1};
    return file;
  }

  Series& series = found->second;
  if (std::exchange(series.latest, setup) != setup)
    save_recording_settings(series.file, *setup, *series.first);
  append_frame(series.file, *series.first, series.frames, frame);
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
