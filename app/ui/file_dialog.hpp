#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "core/os/file_chooser.hpp"

namespace glbeam::ui {

/// The desktop's file chooser, beside the window, which goes on drawing.
class FileDialog {
 public:
  using Paths = std::vector<std::filesystem::path>;
  using Chosen = std::function<void(const Paths&)>;

  FileDialog() = default;
  FileDialog(const FileDialog&) = delete;
  FileDialog& operator=(const FileDialog&) = delete;
  ~FileDialog();

  /// Both do nothing while a dialog is open, and throw if the desktop has none.
  void open(const std::string& title, const std::filesystem::path& start_at, bool several, Chosen chosen);
  void save(const std::string& title, const std::filesystem::path& suggestion, Chosen chosen);

  /// Calls `chosen` once the user has chosen something.
  void poll();

 private:
  void start(os::FileQuestion question, Chosen chosen);

  std::optional<os::FileChooser> chooser_;
  std::future<Paths> answer_;
  std::future<void> reader_;
  Chosen chosen_;
};

}  // namespace glbeam::ui
