#include "core/os/signals.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <thread>

namespace glbeam::os {
namespace {

// A handler may do almost nothing, so it wakes a thread that may.
sem_t interrupted;
std::atomic<int> interrupting_signal;

void note_interrupt(int signal) {
  interrupting_signal = signal;
  sem_post(&interrupted);
}

std::array<struct sigaction, NSIG> actions_before;
std::optional<int> (*explain_crash)(const Crash&);

void handle_crash(int signal, siginfo_t* info, void* /*context*/) {
  sigaction(signal, &actions_before[signal], nullptr);
  alarm(10);  // A lock may be held for good.
  if (const std::optional<int> code = explain_crash({sigdescr_np(signal), signal == SIGBUS})) _exit(*code);
  alarm(0);
  // A fault comes again on return, with its address.
  if (info->si_code <= 0) std::raise(signal);
}

}  // namespace

void on_interrupt(void (*clean_up)()) {
  sem_init(&interrupted, 0, 0);
  std::thread([clean_up] {
    while (sem_wait(&interrupted) != 0) {
    }
    clean_up();
    std::signal(interrupting_signal, SIG_DFL);
    std::raise(interrupting_signal);
  }).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup or the shell has us ignore stays ignored.
    if (std::signal(signal, note_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

void on_crash(std::optional<int> (*explain)(const Crash&)) {
  explain_crash = explain;
  // A damaged file can send a library into a recursion that uses up the stack.
  static std::array<char, 1 << 16> spare_stack;
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = handle_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL})
    sigaction(signal, &action, &actions_before[signal]);
}

void write_unbuffered(std::initializer_list<const char*> parts) {
  for (const char* part : parts) {
    if (write(STDERR_FILENO, part, std::strlen(part)) < 0) return;
  }
}

}  // namespace glbeam::os
