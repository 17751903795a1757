#pragma once

#include <windows.h>

namespace glbeam::os {

/// One overlapped call on a pipe. None outlasts the function that began it, so no thread's end can cancel
/// one.
class Operation {
 public:
  Operation() = default;
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation() {
    finish();
    if (overlapped_.hEvent != nullptr) CloseHandle(overlapped_.hEvent);
  }

  /// `call` takes the OVERLAPPED. True if it has yet to end, which `event` will signal.
  template <class Call>
  bool begin(HANDLE pipe, Call call) {
    pipe_ = pipe;
    overlapped_.hEvent = CreateEventW(nullptr, TRUE, FALSE, nullptr);
    error_ = overlapped_.hEvent != nullptr && call(&overlapped_) ? ERROR_SUCCESS : GetLastError();
    return error_ == ERROR_IO_PENDING;
  }

  /// Gives up if it has not ended: ERROR_OPERATION_ABORTED.
  DWORD finish() {
    if (error_ == ERROR_IO_PENDING) {
      CancelIoEx(pipe_, &overlapped_);
      DWORD ignored = 0;
      error_ = GetOverlappedResult(pipe_, &overlapped_, &ignored, TRUE) ? ERROR_SUCCESS : GetLastError();
    }
    return error_;
  }

  [[nodiscard]] HANDLE event() const { return overlapped_.hEvent; }
  [[nodiscard]] std::size_t bytes() const { return overlapped_.InternalHigh; }

 private:
  HANDLE pipe_ = nullptr;
  OVERLAPPED overlapped_{};
  DWORD error_ = ERROR_SUCCESS;
};

}  // namespace glbeam::os
