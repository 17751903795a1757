#include "core/live/recorder.hpp"

#include <fstream>
#include <system_error>

#include "core/io/bp/writer.hpp"
#include "core/model/error.hpp"

namespace glbeam::live {

void Recorder::start(const std::filesystem::path& file) {
  if (file.extension() != ".bp")
    throw InputError("a recording is a .bp file, which {} is not", file.string());
  const io::PendingFile trial(file);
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
    if (!std::filesystem::exists(file)) return file;
  }
}

// Gives the file's name if it is a new one.
std::filesystem::path Recorder::write(const RowColumn& description, std::span<const std::byte> frame) {
  const std::vector<std::byte> header = io::plain_bp_header(description, 1);
  const auto found = series_.find(header);
  if (found == series_.end()) {
    io::PendingFile file(next_file());
    file.append(header);
    file.append(frame);
    file.commit();
    series_[header] = {file.target(), 1};
    return file.target();
  }

  Series& series = found->second;
  std::fstream file(series.file, std::ios::in | std::ios::out | std::ios::binary);
  const auto write_at = [&](std::size_t offset, std::span<const std::byte> bytes) {
    file.seekp(static_cast<std::streamoff>(offset));
    if (!file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush()) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + series.file.string());
    }
  };
  // The header counts a frame only once that is whole.
  write_at(header.size() + series.frames * frame.size(), frame);
  write_at(0, io::plain_bp_header(description, ++series.frames));
  return {};
}

void Recorder::add(const RowColumn& description, std::span<const std::byte> frame) {
  const std::scoped_lock writing(writing_);
  if (!status().on) return;
  try {
    const std::filesystem::path new_file = write(description, frame);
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
