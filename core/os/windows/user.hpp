#pragma once

#include <windows.h>

namespace glbeam::os {

/// The user whom this process runs as.
class User {
 public:
  User();
  User(const User&) = delete;
  User& operator=(const User&) = delete;
  ~User();

  /// If not, Windows' last error tells why.
  explicit operator bool() const { return attributes_.lpSecurityDescriptor != nullptr; }
  /// As S-1-5-21-...
  [[nodiscard]] const char* id() const { return id_; }
  /// For an object that this user owns, and nobody else may open.
  SECURITY_ATTRIBUTES* alone() { return &attributes_; }
  /// Nobody but an administrator can give an object another owner.
  [[nodiscard]] bool owns(HANDLE object) const;

 private:
  alignas(TOKEN_USER) char token_[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE]{};
  char* id_ = nullptr;
  SECURITY_ATTRIBUTES attributes_{.nLength = sizeof attributes_};
};

}  // namespace glbeam::os
