#include "app/system.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <initializer_list>
#include <thread>

#include "app/messages.hpp"
#include "app/options.hpp"
#include "core/io/container/reading_file.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/os/driver_cache.hpp"

namespace glbeam::app {
namespace {

// A handler may do almost nothing, so it wakes a thread that may.
sem_t interrupted;
std::atomic<int> interrupting_signal;

void note_interrupt(int signal) {
  interrupting_signal = signal;
  sem_post(&interrupted);
}

std::array<struct sigaction, NSIG> actions_before;
const char* driver_cache;

void write_line(std::initializer_list<const char*> parts) {
  for (const char* part : parts) {
    if (write(STDERR_FILENO, part, std::strlen(part)) < 0) return;
  }
}

// Nothing here allocates, since the heap may be what was damaged.
void on_crash(int signal, siginfo_t* info, void* /*context*/) {
  sigaction(signal, &actions_before[signal], nullptr);
  alarm(10);  // A lock may be held for good.
  io::abandon_pending_files();
  const char* start = standard_error_is_terminal() ? "\r\x1b[Kglbeam: " : "glbeam: ";
  if (const char* file = io::ReadingFile::hdf5_name()) {
    write_line({start, file, ": the HDF5 library crashed on this file, which is probably damaged\n"});
    _exit(exit_bad_input);
  }
  if (signal == SIGBUS && os::disk_is_full(driver_cache)) {
    write_line(
        {start, driver_cache,
         ": the graphics driver crashed, as the disk of its cache is full; make room, or run again\n"});
    _exit(exit_failure);
  }
  write_line({start, "crashed: ", sigdescr_np(signal), "\n"});
  alarm(0);
  // A fault comes again on return, with its address.
  if (info->si_code <= 0) std::raise(signal);
}

}  // namespace

void explain_crashes() {
  static const auto* const folder = new std::string(one_line(os::driver_cache_folder()));  // Outlasts main.
  driver_cache = folder->c_str();
  // A damaged file can send HDF5 into a recursion that uses up the stack.
  static std::array<char, 1 << 16> spare_stack;
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL})
    sigaction(signal, &action, &actions_before[signal]);
}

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
