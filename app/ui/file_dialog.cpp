#include "app/ui/file_dialog.hpp"

#include <sstream>
#include <system_error>
#include <utility>

#include "app/ui/desktop.hpp"

namespace glbeam::ui {

FileDialog::~FileDialog() {
  if (zenity_) zenity_->stop();
}

void FileDialog::open(const std::string& title, const std::filesystem::path& start_at, bool several,
                      Chosen chosen) {
  std::vector<std::string> arguments{"--title=" + title, "--filename=" + start_at.string()};
  if (several) arguments.insert(arguments.end(), {"--multiple", "--separator=\n"});
  start(std::move(arguments), std::move(chosen));
}

void FileDialog::save(const std::string& title, const std::filesystem::path& suggestion, Chosen chosen) {
  start({"--title=" + title, "--filename=" + suggestion.string(), "--save", "--confirm-overwrite"},
        std::move(chosen));
}

void FileDialog::start(std::vector<std::string> arguments, Chosen chosen) {
  if (zenity_) return;
  arguments.insert(arguments.begin(), {"zenity", "--file-selection"});
  try {
    zenity_.emplace(std::move(arguments));
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot start zenity, which shows file dialogs");
  }
  chosen_ = std::move(chosen);
  std::promise<std::string> answer;
  answer_ = answer.get_future();
  reader_ = std::async(std::launch::async, [answer = std::move(answer), &zenity = *zenity_]() mutable {
    answer.set_value(zenity.read_output());
    Desktop::wake();
  });
}

void FileDialog::poll() {
  if (!zenity_ || answer_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  zenity_.reset();
  std::istringstream output(answer_.get());
  Paths paths;
  for (std::string line; std::getline(output, line);) paths.emplace_back(line);
  if (!paths.empty()) chosen_(paths);
}

}  // namespace glbeam::ui
