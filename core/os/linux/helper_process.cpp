#include "core/os/helper_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace glbeam {

HelperProcess::~HelperProcess() {
  if (!was_started() || parent_ != getpid() || !runs()) return;
  const auto process = static_cast<pid_t>(process_);
  kill(process, SIGTERM);  // It then removes its unfinished files.
  for (int waited_ms = 0; waited_ms < 250 && runs(); ++waited_ms) sleep_ms(1);
  if (!runs()) return;
  kill(process, SIGKILL);
  waitpid(process, nullptr, 0);
}

bool HelperProcess::start(const char* const* words) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  errors_ = Descriptor(ends[0]);
  const Descriptor written(ends[1]);
  fcntl(errors_.number(), F_SETFL, O_NONBLOCK);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, written.number(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  // Interpreters block and ignore signals for their own ends.
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, words[0], &files, &attributes, const_cast<char* const*>(words), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  errno = error;
  process_ = error == 0 ? process : 0;
  parent_ = getpid();
  return error == 0;
}

bool HelperProcess::runs() {
  // An interpreter may have reaped it, which gives -1.
  int status = 0;
  ended_ = ended_ || (parent_ == getpid() && waitpid(static_cast<pid_t>(process_), &status, WNOHANG) != 0);
  failed_ = failed_ || status != 0;
  char text[sizeof said_ / 2];
  for (ssize_t count = 0; (count = read(errors_.number(), text, sizeof text)) > 0;) {
    add_to_said(text, count);
  }
  return !ended_;
}

bool current_folder(std::span<char> path) { return getcwd(path.data(), path.size()) != nullptr; }

void sleep_ms(int milliseconds) { poll(nullptr, 0, milliseconds); }

}  // namespace glbeam
