#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace glbeam::test {

std::filesystem::path sample_file(const std::string& name) {
  const char* folder = std::getenv("GLBEAM_TEST_DATA");
  return std::filesystem::path(folder != nullptr ? folder : GLBEAM_SOURCE_DIR "/../shared/data") / name;
}

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() /
            ("glbeam-test-" + std::to_string(std::random_device()()))) {
  std::filesystem::create_directories(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream(path, std::ios::binary) << contents;
}

}  // namespace glbeam::test
