// What a Descriptor's number stands for on Windows.
#pragma once

#include <windows.h>

#include <atomic>

#include "core/os/sockets.hpp"

namespace glbeam::os {

struct Described {
  enum class Kind { other, memory, listener, connection };
  Kind kind = Kind::other;
  HANDLE handle = nullptr;  ///< A listener's is the pipe that the next client will get.
  /// Closed with it. A listener's holds its name; a connection's is its peer, if we may open that.
  HANDLE companion = nullptr;
  std::size_t bytes = 0;             ///< Of memory.
  char name[max_server_name + 1]{};  ///< Of a listener.
  std::atomic<bool> hung_up = false;
  std::atomic<bool> taken = false;
};

/// Takes the handles. Without the first it is empty, and errno tells Windows' last error.
Descriptor describe(Described::Kind kind, HANDLE handle, HANDLE companion = nullptr);

/// For an empty descriptor, one without handles.
Described& described(int number);
inline Described& described(const Descriptor& descriptor) { return described(descriptor.number()); }

/// Sets errno to what is nearest to Windows' last error. Always false.
bool note_failure();

}  // namespace glbeam::os
