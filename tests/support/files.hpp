#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

namespace glbeam::test {

/// A file of the sample data, which is in $GLBEAM_TEST_DATA or beside the checkout. It may be missing.
std::filesystem::path sample_file(const std::string& name);

/// A new folder that is removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace glbeam::test

#define SKIP_WITHOUT(path) \
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "no sample data at " << (path)
