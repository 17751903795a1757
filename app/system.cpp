#include "app/system.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "app/messages.hpp"
#include "core/io/write/pending_file.hpp"

namespace glbeam::app {
namespace {

// A handler may do almost nothing, so it wakes a thread that may.
sem_t interrupted;
std::atomic<int> interrupting_signal;

void note_interrupt(int signal) {
  interrupting_signal = signal;
  sem_post(&interrupted);
}

}  // namespace

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) == 1; }

void remove_outputs_on_interrupt() {
  sem_init(&interrupted, 0, 0);
  std::thread([] {
    while (sem_wait(&interrupted) != 0) {
    }
    io::abandon_pending_files();
    say("interrupted");
    std::signal(interrupting_signal, SIG_DFL);
    std::raise(interrupting_signal);
  }).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup or the shell has us ignore stays ignored.
    if (std::signal(signal, note_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  // A limit on file size then fails a write, and the outputs are removed as for any fault.
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace glbeam::app
