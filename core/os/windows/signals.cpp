#include "core/os/signals.hpp"

#include <windows.h>

#include <csignal>
#include <cstdint>
#include <cstring>

namespace glbeam::os {

namespace {

void (*clean_up_on_interrupt)();
std::optional<int> (*explain_crash)(const Crash&);

void end_with(DWORD code) { TerminateProcess(GetCurrentProcess(), code); }

// Windows calls it on a thread of its own. Other threads are still at work, so no destructor may run.
BOOL WINAPI handle_interrupt(DWORD /*event*/) {
  clean_up_on_interrupt();
  end_with(STATUS_CONTROL_C_EXIT);
  return TRUE;
}

void handle_crash(const Crash& crash, DWORD code) {
  // A lock may be held for good.
  const auto end_later = [](void* status) -> DWORD {
    Sleep(10'000);
    end_with(static_cast<DWORD>(reinterpret_cast<std::uintptr_t>(status)));
    return 0;
  };
  CreateThread(nullptr, 0, end_later, reinterpret_cast<void*>(std::uintptr_t{code}), 0, nullptr);
  const std::optional<int> explained = explain_crash(crash);
  end_with(explained ? *explained : code);
}

LONG WINAPI handle_exception(EXCEPTION_POINTERS* exception) {
  const DWORD code = exception->ExceptionRecord->ExceptionCode;
  const char* description = code == EXCEPTION_ACCESS_VIOLATION ? "Access violation"
                            : code == EXCEPTION_STACK_OVERFLOW ? "Stack overflow"
                                                               : "Unhandled exception";
  handle_crash({description, code == EXCEPTION_IN_PAGE_ERROR}, code);
  return EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

void on_interrupt(void (*clean_up)()) {
  clean_up_on_interrupt = clean_up;
  SetConsoleCtrlHandler(handle_interrupt, TRUE);
}

void on_crash(std::optional<int> (*explain)(const Crash&)) {
  explain_crash = explain;
  // A damaged file can send a library into a recursion that uses up the stack.
  ULONG spare_stack = 1 << 16;
  SetThreadStackGuarantee(&spare_stack);
  SetUnhandledExceptionFilter(handle_exception);
  std::signal(SIGABRT, [](int) { handle_crash({"Aborted"}, 3); });
}

void write_unbuffered(std::initializer_list<const char*> parts) {
  for (const char* part : parts) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), part, static_cast<DWORD>(std::strlen(part)), &written, nullptr);
  }
}

}  // namespace glbeam::os
