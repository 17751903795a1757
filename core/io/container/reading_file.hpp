#pragma once

#include <string>

namespace glbeam::io {

/// Marks the file that its thread reads. HDF5 crashes on some damaged files, and the program can then name
/// it.
class ReadingFile {
 public:
  explicit ReadingFile(std::string name);
  ReadingFile(const ReadingFile&) = delete;
  ReadingFile& operator=(const ReadingFile&) = delete;
  ~ReadingFile();

  static void note_hdf5_call();
  /// Null unless this thread is reading a file through HDF5. A signal handler may call it.
  static const char* hdf5_name();

 private:
  std::string name_;
  bool through_hdf5_ = false;
  ReadingFile* outer_;
};

}  // namespace glbeam::io
