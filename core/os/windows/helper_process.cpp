#include "core/os/helper_process.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "core/os/windows/descriptors.hpp"

namespace glbeam {
namespace {

constexpr int longest_text = 32'767;  // Of a command line or a path, with its zero.

struct LaunchTexts {
  wchar_t word[longest_text];
  wchar_t search_path[longest_text];
  wchar_t program[longest_text];
  wchar_t line[longest_text];
};

bool widen(const char* text, wchar_t* wide) {
  if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, longest_text) != 0) return true;
  errno = EINVAL;
  return false;
}

// CreateProcess itself would look in the current folder, and would hand a batch file to the shell.
bool find_program(const char* name, LaunchTexts& texts) {
  if (!widen(name, texts.word)) return false;
  const bool has_folder = std::strpbrk(name, "/\\:") != nullptr;
  if (!has_folder) GetEnvironmentVariableW(L"PATH", texts.search_path, longest_text);
  errno = ENOENT;
  if (!has_folder && texts.search_path[0] == L'\0') return false;
  if (SearchPathW(has_folder ? L"." : texts.search_path, texts.word, L".exe", longest_text, texts.program,
                  nullptr) == 0)
    return false;
  const wchar_t* extension = std::wcsrchr(texts.program, L'.');
  errno = ENOEXEC;
  return extension != nullptr && _wcsicmp(extension, L".exe") == 0;
}

// As the C runtime will take it apart: backslashes are doubled only before a quote.
bool join_words(const char* const* words, LaunchTexts& texts) {
  int length = 0;
  const auto add = [&](wchar_t letter, int times = 1) {
    for (; times > 0 && length < longest_text; --times) texts.line[length++] = letter;
  };
  for (; *words != nullptr; ++words) {
    if (!widen(*words, texts.word)) return false;
    add(L'"');
    int backslashes = 0;
    for (const wchar_t* letter = texts.word; *letter != L'\0'; ++letter) {
      if (*letter == L'"') add(L'\\', backslashes + 1);
      backslashes = *letter == L'\\' ? backslashes + 1 : 0;
      add(*letter);
    }
    add(L'\\', backslashes);
    add(L'"');
    add(words[1] != nullptr ? L' ' : L'\0');
  }
  errno = E2BIG;
  return length < longest_text;
}

// Its processes end when its handle is closed, as it is however this process ends.
HANDLE create_job() {
  HANDLE job = CreateJobObjectW(nullptr, nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

// It inherits these two handles and no other. Its console is its own, and has no window.
bool launch(LaunchTexts& texts, HANDLE nothing, HANDLE errors, PROCESS_INFORMATION& started) {
  alignas(void*) char attributes[256];
  SIZE_T size = sizeof attributes;
  STARTUPINFOEXW start{.StartupInfo = {.cb = sizeof start,
                                       .dwFlags = STARTF_USESTDHANDLES,
                                       .hStdInput = nothing,
                                       .hStdOutput = nothing,
                                       .hStdError = errors},
                       .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes)};
  HANDLE inherited[]{nothing, errors};
  for (HANDLE handle : inherited) SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)) return os::note_failure();
  const bool launched =
      (UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited,
                                 sizeof inherited, nullptr, nullptr) &&
       CreateProcessW(texts.program, texts.line, nullptr, nullptr, TRUE,
                      CREATE_NO_WINDOW | CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr,
                      &start.StartupInfo, &started)) ||
      os::note_failure();
  DeleteProcThreadAttributeList(start.lpAttributeList);
  return launched;
}

}  // namespace

HelperProcess::~HelperProcess() {
  if (!was_started()) return;
  HANDLE process = reinterpret_cast<HANDLE>(process_);
  TerminateProcess(process, 1);
  WaitForSingleObject(process, 2000);  // Until its name and its files are free.
  CloseHandle(process);
}

bool HelperProcess::start(const char* const* words) {
  using Kind = os::Described::Kind;
  const std::unique_ptr<LaunchTexts, void (*)(void*)> texts(
      static_cast<LaunchTexts*>(std::calloc(1, sizeof(LaunchTexts))), std::free);
  if (!texts || !find_program(words[0], *texts) || !join_words(words, *texts)) return false;
  HANDLE read_end = nullptr;
  HANDLE write_end = nullptr;
  if (!CreatePipe(&read_end, &write_end, nullptr, 1 << 16)) return os::note_failure();
  errors_ = os::describe(Kind::other, read_end, create_job());
  const Descriptor written = os::describe(Kind::other, write_end);
  const Descriptor nothing = os::describe(
      Kind::other, CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                               nullptr, OPEN_EXISTING, 0, nullptr));
  PROCESS_INFORMATION started{};
  if (!errors_ || !written || !nothing || !launch(*texts, os::described(nothing).handle, write_end, started))
    return false;
  AssignProcessToJobObject(os::described(errors_).companion, started.hProcess);
  ResumeThread(started.hThread);
  CloseHandle(started.hThread);
  if (was_started()) CloseHandle(reinterpret_cast<HANDLE>(process_));
  process_ = reinterpret_cast<std::intptr_t>(started.hProcess);
  ended_ = false;
  return true;
}

bool HelperProcess::runs() {
  ended_ = ended_ || WaitForSingleObject(reinterpret_cast<HANDLE>(process_), 0) != WAIT_TIMEOUT;
  DWORD status = 0;
  failed_ = ended_ && GetExitCodeProcess(reinterpret_cast<HANDLE>(process_), &status) && status != 0;
  HANDLE errors = os::described(errors_).handle;
  char text[sizeof said_ / 2];
  for (DWORD count = 0; PeekNamedPipe(errors, nullptr, 0, nullptr, &count, nullptr) && count > 0 &&
                        ReadFile(errors, text, std::min<DWORD>(count, sizeof text), &count, nullptr);) {
    add_to_said(text, count);
  }
  return !ended_;
}

bool current_folder(std::span<char> path) {
  const std::unique_ptr<wchar_t, void (*)(void*)> wide(_wgetcwd(nullptr, 0), std::free);
  return wide && WideCharToMultiByte(CP_UTF8, 0, wide.get(), -1, path.data(), static_cast<int>(path.size()),
                                     nullptr, nullptr) != 0;
}

void sleep_ms(int milliseconds) { Sleep(milliseconds); }

}  // namespace glbeam
