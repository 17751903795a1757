// Shared memory is a section of the paging file, whose size never changes.
#include <algorithm>

#include "core/os/windows/descriptors.hpp"

namespace glbeam {
namespace {

std::size_t memory_size(const Descriptor& memory) {
  const os::Described& entry = os::described(memory);
  return entry.kind == os::Described::Kind::memory ? entry.bytes : 0;
}

// It fails if the section is smaller than its sender said.
std::span<std::byte> map_view(const Descriptor& memory, void* address) {
  const std::size_t size = memory_size(memory);
  if (size == 0) return {};
  void* view = MapViewOfFileEx(os::described(memory).handle, FILE_MAP_WRITE, 0, 0, size, address);
  if (view != nullptr) return {static_cast<std::byte*>(view), size};
  os::note_failure();
  return {};
}

}  // namespace

Descriptor create_memory(std::size_t bytes) {
  const ULARGE_INTEGER size{.QuadPart = std::max<std::size_t>(bytes, 1)};
  Descriptor memory = os::describe(os::Described::Kind::memory,
                                   CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE,
                                                      size.HighPart, size.LowPart, nullptr));
  if (memory) os::described(memory).bytes = bytes;
  return memory;
}

// At the top of the address space, where other threads do not allocate while `replace` leaves a gap.
Mapping::Mapping(const Descriptor& memory) {
  for (int attempt = 0; attempt < 8 && bytes_.empty() && memory_size(memory) > 0; ++attempt) {
    void* place = VirtualAlloc(nullptr, memory_size(memory), MEM_RESERVE | MEM_TOP_DOWN, PAGE_NOACCESS);
    if (place != nullptr) VirtualFree(place, 0, MEM_RELEASE);
    bytes_ = map_view(memory, place);
  }
}

Mapping::~Mapping() {
  if (!bytes_.empty()) UnmapViewOfFile(bytes_.data());
}

bool Mapping::replace(const Descriptor& memory) {
  if (memory_size(memory) != bytes_.size() || !UnmapViewOfFile(bytes_.data())) return false;
  bytes_ = map_view(memory, bytes_.data());
  return !bytes_.empty();
}

}  // namespace glbeam
