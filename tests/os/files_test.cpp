#include <gtest/gtest.h>
#include <hdf5.h>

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

TEST(Files, AreRemovedWhileWeAndHdf5HaveThemOpen) {
  const TemporaryFolder folder;
  std::FILE* stream = os::create_file(folder / "partial");
  const hid_t file =
      H5Fcreate((folder / "partial").string().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  ASSERT_GE(file, 0);
  os::remove_open_file(folder / "partial");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  std::fclose(stream);
  H5E_BEGIN_TRY { H5Fclose(file); }
  H5E_END_TRY
}

// The window's threads and Python's read files at once.
TEST(Files, Hdf5MayBeCalledByManyThreads) {
  hbool_t safe = false;
  H5is_library_threadsafe(&safe);
  EXPECT_TRUE(safe);
}

}  // namespace
}  // namespace glbeam::test
