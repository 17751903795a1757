#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "core/os/child_process.hpp"

namespace glbeam::ui {

/// The desktop's file chooser, run by zenity beside the window, which goes on drawing.
class FileDialog {
 public:
  using Paths = std::vector<std::filesystem::path>;
  using Chosen = std::function<void(const Paths&)>;

  FileDialog() = default;
  FileDialog(const FileDialog&) = delete;
  FileDialog& operator=(const FileDialog&) = delete;
  ~FileDialog();

  /// Both do nothing while a dialog is open, and throw if zenity cannot be started.
  void open(const std::string& title, const std::filesystem::path& start_at, bool several, Chosen chosen);
  void save(const std::string& title, const std::filesystem::path& suggestion, Chosen chosen);

  /// Calls `chosen` once the user has chosen something.
  void poll();

 private:
  void start(std::vector<std::string> arguments, Chosen chosen);

  std::optional<os::ChildProcess> zenity_;
  std::future<std::string> answer_;
  std::future<void> reader_;
  Chosen chosen_;
};

}  // namespace glbeam::ui
