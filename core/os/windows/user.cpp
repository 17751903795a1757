#include "core/os/windows/user.hpp"

#include <aclapi.h>
#include <sddl.h>

#include <cstdio>

namespace glbeam::os {
namespace {

PSID user_in(const void* token) { return static_cast<const TOKEN_USER*>(token)->User.Sid; }

}  // namespace

User::User() {
  HANDLE token = nullptr;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return;
  DWORD size = 0;
  const bool known = GetTokenInformation(token, TokenUser, token_, sizeof token_, &size);
  CloseHandle(token);
  if (!known || !ConvertSidToStringSidA(user_in(token_), &id_)) return;
  char rights[512];
  std::snprintf(rights, sizeof rights, "O:%sD:P(A;;GA;;;%s)", id_, id_);
  ConvertStringSecurityDescriptorToSecurityDescriptorA(rights, SDDL_REVISION_1,
                                                       &attributes_.lpSecurityDescriptor, nullptr);
}

User::~User() {
  LocalFree(attributes_.lpSecurityDescriptor);
  LocalFree(id_);
}

bool User::owns(HANDLE object) const {
  PSID owner = nullptr;
  PSECURITY_DESCRIPTOR rights = nullptr;
  const bool same = GetSecurityInfo(object, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, nullptr,
                                    nullptr, nullptr, &rights) == ERROR_SUCCESS &&
                    owner != nullptr && EqualSid(owner, user_in(token_));
  LocalFree(rights);
  return same;
}

}  // namespace glbeam::os
