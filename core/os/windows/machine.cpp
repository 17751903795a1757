#include "core/os/machine.hpp"

#include <windows.h>

#include <array>

namespace glbeam::os {

std::string machine_identity() {
  std::array<char, 256> host{};
  DWORD size = host.size();
  GetComputerNameExA(ComputerNamePhysicalDnsFullyQualified, host.data(), &size);
  std::array<char, 64> installation{};
  size = installation.size();
  RegGetValueA(HKEY_LOCAL_MACHINE, R"(SOFTWARE\Microsoft\Cryptography)", "MachineGuid", RRF_RT_REG_SZ,
               nullptr, installation.data(), &size);
  return std::string(host.data()) + installation.data();
}

}  // namespace glbeam::os
