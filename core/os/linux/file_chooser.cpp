#include "core/os/file_chooser.hpp"

#include <sstream>
#include <system_error>

#include "core/os/linux/child_process.hpp"

namespace glbeam::os {

struct FileChooser::State : ChildProcess {
  using ChildProcess::ChildProcess;
};

FileChooser::FileChooser(FileQuestion question) {
  std::vector<std::string> words{"zenity", "--file-selection", "--title=" + question.title,
                                 "--filename=" + question.start_at.string()};
  if (question.kind == FileQuestion::Kind::open_several)
    words.insert(words.end(), {"--multiple", "--separator=\n"});
  if (question.kind == FileQuestion::Kind::save) words.insert(words.end(), {"--save", "--confirm-overwrite"});
  try {
    state_ = std::make_unique<State>(std::move(words));
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot start zenity, which shows file dialogs");
  }
}

FileChooser::~FileChooser() = default;

std::vector<std::filesystem::path> FileChooser::answer() {
  std::istringstream output(state_->read_output());
  std::vector<std::filesystem::path> paths;
  for (std::string line; std::getline(output, line);) paths.emplace_back(line);
  return paths;
}

void FileChooser::cancel() { state_->stop(); }

}  // namespace glbeam::os
