#include <gtest/gtest.h>
#include <hdf5.h>

#include <fstream>

#include "core/io/container/bytes.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/os/files.hpp"
#include "tests/support/files.hpp"

namespace glbeam::test {
namespace {

TEST(Files, ANameIsUtf8BothWays) {
  const std::string name = "Prüfung 超音波 🦇.bin";
  EXPECT_EQ(std::filesystem::path(name), std::filesystem::path(u8"Prüfung 超音波 🦇.bin"));
  EXPECT_EQ(std::filesystem::path(name).string(), name);
}

TEST(Files, AreWrittenAndReadBeyondFourGigabytes) {
  constexpr std::size_t offset = 5'000'000'000;
  const TemporaryFolder folder;
  io::PendingFile file(folder / "large");
  file.write_at(offset, {});
  file.append("end\n");
  file.commit();
  const io::BytesPtr bytes = io::file_bytes(folder / "large");
  EXPECT_EQ(bytes->size(), offset + 4);
  EXPECT_EQ(bytes->peek(offset, 4), "end\n");
}

TEST(Files, AreNotCreatedOverAnother) {
  const TemporaryFolder folder;
  write_file(folder / "taken", "kept");
  EXPECT_EQ(os::create_file(folder / "taken"), nullptr);
  EXPECT_EQ(read_file(folder / "taken"), "kept");
}

TEST(Files, AreRemovedWhileWeAndALibraryHaveThemOpen) {
  const TemporaryFolder folder;
  std::FILE* stream = os::create_file(folder / "partial");
  std::ofstream library(folder / "partial");
  std::ofstream other(folder / "other");
  ASSERT_TRUE(library);
  os::remove_open_file(folder / "partial");
  EXPECT_FALSE(std::filesystem::exists(folder / "partial"));
  other << "kept" << std::flush;
  EXPECT_EQ(read_file(folder / "other"), "kept");
  std::fclose(stream);
}

// The window's threads and Python's read files at once.
TEST(Files, Hdf5MayBeCalledByManyThreads) {
  hbool_t safe = false;
  H5is_library_threadsafe(&safe);
  EXPECT_TRUE(safe);
}

}  // namespace
}  // namespace glbeam::test
