#include "app/ui/file_dialog.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <sstream>
#include <system_error>
#include <utility>

#include "app/ui/desktop.hpp"

namespace glbeam::ui {
namespace {

FileDialog::Paths read_chosen_paths(int pipe) {
  std::stringstream output;
  std::array<char, 4096> block{};
  for (ssize_t count = 0; (count = read(pipe, block.data(), block.size())) > 0;)
    output.write(block.data(), count);
  close(pipe);
  FileDialog::Paths paths;
  for (std::string line; std::getline(output, line);) paths.emplace_back(line);
  return paths;
}

}  // namespace

FileDialog::~FileDialog() {
  if (process_ == 0) return;
  kill(process_, SIGTERM);
  reap();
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
  if (process_ != 0) return;
  arguments.insert(arguments.begin(), {"zenity", "--file-selection"});
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "no pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t process = 0;
  const int error = posix_spawnp(&process, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start zenity, which shows file dialogs");
  }

  process_ = process;
  chosen_ = std::move(chosen);
  std::promise<Paths> answer;
  answer_ = answer.get_future();
  reader_ = std::async(std::launch::async, [answer = std::move(answer), pipe = ends[0]]() mutable {
    answer.set_value(read_chosen_paths(pipe));
    Desktop::wake();
  });
}

void FileDialog::poll() {
  if (process_ == 0 || answer_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  reap();
  if (const Paths paths = answer_.get(); !paths.empty()) chosen_(paths);
}

void FileDialog::reap() { waitpid(std::exchange(process_, 0), nullptr, 0); }

}  // namespace glbeam::ui
