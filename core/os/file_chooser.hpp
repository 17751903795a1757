#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace glbeam::os {

struct FileQuestion {
  enum class Kind { open, open_several, save };
  Kind kind;
  std::string title;
  std::filesystem::path start_at;  ///< A file, or a folder with a separator at its end.
};

/// The desktop's own dialog: zenity's, or that of Windows.
class FileChooser {
 public:
  /// Throws a std::system_error if there is none.
  explicit FileChooser(FileQuestion question);
  FileChooser(const FileChooser&) = delete;
  FileChooser& operator=(const FileChooser&) = delete;
  ~FileChooser();

  /// Waits for the user, who may choose nothing. Call it once, on a thread that does nothing else.
  std::vector<std::filesystem::path> answer();
  /// Ends `answer`, from another thread.
  void cancel();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace glbeam::os
