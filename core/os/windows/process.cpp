#include "core/os/process.hpp"

#include <windows.h>

namespace glbeam::os {

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

bool process_has_ended(int id) {
  HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, id);
  if (process == nullptr) return GetLastError() == ERROR_INVALID_PARAMETER;
  const bool ended = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
  CloseHandle(process);
  return ended;
}

void after_fork(void (* /*forget*/)()) {}

void set_environment(const char* name, const char* value) { SetEnvironmentVariableA(name, value); }

std::size_t physical_memory() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

}  // namespace glbeam::os
