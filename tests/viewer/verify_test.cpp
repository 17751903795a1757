#include <gmock/gmock.h>

#include "core/viewer/viewer.hpp"
#include "tests/support/files.hpp"

namespace glbeam::test {
namespace {

template <class Word>
std::string words(std::initializer_list<Word> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(Word)};
}

// An .npz file of 200 frames, whose checksum is stated as 0.
std::string npz_with_wrong_checksum() {
  const std::string header = "{'descr': '|i1', 'fortran_order': False, 'shape': (200, 8, 500), }\n";
  const std::string array = "\x93NUMPY" +
                            words<std::uint16_t>({1, static_cast<std::uint16_t>(header.size())}) + header +
                            std::string(200UL * 8 * 500, '\1');
  const auto size = static_cast<std::uint32_t>(array.size());
  const std::string fields = std::string(14, '\0') + words<std::uint32_t>({size, size, 6});
  const std::string member = "PK\3\4" + fields + "rf.npy" + array;
  const std::string entry = "PK\1\2\3\3" + fields + std::string(14, '\0') + "rf.npy";
  return member + entry + "PK\5\6" +
         words<std::uint32_t>({0, 0x10001, static_cast<std::uint32_t>(entry.size()),
                               static_cast<std::uint32_t>(member.size())}) +
         std::string(2, '\0');
}

TEST(RunnerDamage, IsShownAfterTheImageAndStaysWithItsSource) {
  const TemporaryFolder folder;
  write_file(folder / "rf.npz", npz_with_wrong_checksum());
  write_file(folder / "rf.toml", R"(version = 1
data = { file = "rf.npz", array = "rf", axes = ["frame", "channel", "sample"] }
timing = { sampling_frequency_mhz = 20, start_time_us = 0, sound_speed_m_per_s = 1540, center_frequency_mhz = 5 }
probe = { type = "linear", pitch_mm = 0.3 }
transmit = { type = "plane", angles_deg = [0] })");
  Viewer viewer(ViewerOptions{{headless_context()}});
  viewer.open({.files = {folder / "rf.toml"}}, {});
  for (const std::size_t index : {0, 1}) {
    viewer.wait_until_idle();
    viewer.seek(index);
    viewer.wait_until_idle();
    EXPECT_EQ(viewer.status().index, index);
    EXPECT_THAT(viewer.status().error, testing::HasSubstr("rf.npz: the data at byte 36 is damaged"));
  }

  write_file(folder / "rf.bin", std::string(8UL * 500, '\1'));
  std::string sound = read_file(folder / "rf.toml");
  const std::string_view archive = R"("rf.npz", array = "rf")";
  sound.replace(sound.find(archive), archive.size(), R"("rf.bin", type = "int8", shape = [1, 8, 500])");
  write_file(folder / "sound.toml", sound);
  viewer.open({.files = {folder / "sound.toml"}}, {});
  viewer.wait_until_idle();
  EXPECT_EQ(viewer.status().open_error, "");
  EXPECT_EQ(viewer.status().error, "");
}

}  // namespace
}  // namespace glbeam::test
