#include "core/os/files.hpp"

namespace glbeam::os {

std::FILE* create_file(const std::filesystem::path& file) { return std::fopen(file.c_str(), "wbx"); }

bool seek(std::FILE* stream, std::uint64_t offset) {
  return fseeko(stream, static_cast<off_t>(offset), SEEK_SET) == 0;
}

std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code error;
  std::filesystem::rename(from, to, error);
  return error;
}

void remove_open_file(const std::filesystem::path& file) { std::remove(file.c_str()); }

}  // namespace glbeam::os
