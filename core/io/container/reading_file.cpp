#include "core/io/container/reading_file.hpp"

#include <utility>

namespace glbeam::io {
namespace {

thread_local ReadingFile* innermost_reading_file = nullptr;

}  // namespace

ReadingFile::ReadingFile(std::string name)
    : name_(std::move(name)), outer_(std::exchange(innermost_reading_file, this)) {}

ReadingFile::~ReadingFile() { innermost_reading_file = outer_; }

void ReadingFile::note_hdf5_call() {
  if (innermost_reading_file != nullptr) innermost_reading_file->through_hdf5_ = true;
}

const char* ReadingFile::hdf5_name() {
  const ReadingFile* file = innermost_reading_file;
  return file != nullptr && file->through_hdf5_ ? file->name_.c_str() : nullptr;
}

}  // namespace glbeam::io
