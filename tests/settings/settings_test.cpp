#include <gmock/gmock.h>

#include <random>

#include "core/io/settings_file.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/model/error.hpp"
#include "core/os/shell.hpp"
#include "core/settings/settings_text.hpp"
#include "tests/support/files.hpp"

namespace glbeam {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Settings random_settings(std::mt19937& random) {
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Settings settings;
  settings.source.frames = Span{3, std::nullopt};
  settings.beamform.x = Axis{between(-0.1, 0), between(0, 0.1), 17};
  settings.beamform.y = Axis{3e-19, 3e-19, 1};
  settings.beamform.sound_speed = between(100, 20000);
  settings.beamform.center_frequency = between(1e6, 2e7);
  settings.beamform.time_offset = between(-1e-5, 1e-5);
  settings.beamform.transmit_apodization = false;
  settings.beamform.interpolation = Interpolation::cubic;
  settings.beamform.dead_channels = {9, 3, 4, 5, 40};
  return settings;
}

TEST(SettingsText, ReadsTypedUnitsIntoSi) {
  Settings settings;
  set_setting(settings, "--x", "-12.3:1e1:51");
  set_setting(settings, "--y", "2");
  set_setting(settings, "center_frequency", "7.6");
  set_setting(settings, "time_offset", "2.5e-6", Units::si);
  set_setting(settings, "--dead-channels", "3, 17,40-42");
  set_setting(settings, "frames", ":4");
  EXPECT_EQ(settings.beamform.x, (Axis{-0.0123, 0.01, 51}));
  EXPECT_EQ(settings.beamform.y, (Axis{0.002, 0.002, 1}));
  EXPECT_EQ(settings.beamform.center_frequency, 7.6e6);
  EXPECT_EQ(settings.beamform.time_offset, 2.5e-6);
  EXPECT_THAT(settings.beamform.dead_channels, ElementsAre(3, 17, 40, 41, 42));
  EXPECT_THAT(settings_flags(settings),
              ElementsAre("--frames=0:4", "--x=-12.3:10:51", "--y=2:2:1", "--time-offset=2.5",
                          "--center-frequency=7.6", "--dead-channels=3,17,40-42"));
  set_setting(settings, "x", "default");
  EXPECT_FALSE(settings.beamform.x);
}

TEST(SettingsText, RefusesWhatIsNotAValueByName) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--sound-speed", "1,540"}, {"--sound-speed", "1.54"}, {"--sound-speed", "nan"},
      {"--f-number", ""},         {"--f-number", "1e"},      {"--x", "0:1"},
      {"--x", "0:1:0"},           {"--x", "0:1:1"},          {"--x", "0:inf:4"},
      {"--frames", "3"},          {"--frames", "4:4"},       {"--frames", "-1:4"},
      {"--transmits", "2.5"},     {"--decode", "fourier"},   {"--dead-channels", "5-2"},
      {"--dead-channels", "-2"},  {"--window", "default"},   {"--dead-channels", "0-2000000000"},
      {"speed", "1540"}};
  for (const auto& refused : cases) {
    Settings settings;
    EXPECT_THAT([&] { set_setting(settings, refused.first, refused.second); },
                ThrowsMessage<InputError>(testing::StartsWith(refused.first)))
        << refused.second;
    EXPECT_EQ(settings, Settings{});
  }
}

TEST(SettingsText, EveryValueComesBackExactlyFromFlagsAndToml) {
  const test::TemporaryFolder folder;
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Settings settings = trial == 0 ? Settings{} : random_settings(random);
    Settings from_flags;
    for (const std::string& flag : settings_flags(settings)) {
      set_setting(from_flags, flag.substr(0, flag.find('=')), flag.substr(flag.find('=') + 1));
    }
    ASSERT_EQ(from_flags, settings) << os::shell_command(settings_flags(settings));
    io::write_settings(folder / "saved.toml", settings);
    ASSERT_EQ(io::read_settings(folder / "saved.toml"), settings) << io::settings_toml(settings);
  }
}

TEST(SettingsFile, ReadsAFileSavedOnWindows) {
  const test::TemporaryFolder folder;
  test::write_file(folder / "a.toml",
                   "\xEF\xBB\xBFversion = 1\r\nsound_speed = 1480\r\nz = \"5:40.5:72\"\r\n");
  const Settings settings = io::read_settings(folder / "a.toml");
  EXPECT_EQ(settings.beamform.sound_speed, 1480);
  EXPECT_EQ(settings.beamform.z, (Axis{0.005, 0.0405, 72}));
}

TEST(SettingsFile, NamesTheLineAndKeyOfAFault) {
  const test::TemporaryFolder folder;
  const auto expect_refusal = [&](const char* contents, const char* message) {
    test::write_file(folder / "a.toml", contents);
    EXPECT_THAT([&] { io::read_settings(folder / "a.toml"); }, ThrowsMessage<InputError>(HasSubstr(message)));
  };
  expect_refusal("version = 1\nsound_sped = 1480\n", "a.toml:2: sound_sped is not a setting");
  expect_refusal("f_number = -1\n", "a.toml:1: f_number must be a number from 0 to 100");
  expect_refusal("[probe]\npitch = 1\n", "a.toml:1: probe");
  expect_refusal("version = 2\n", "newer glbeam");
  expect_refusal("\n\nx = \n", "a.toml:3:");
}

TEST(PendingFile, LeavesTheOldFileAndNothingElseUnlessCommitted) {
  const test::TemporaryFolder folder;
  test::write_file(folder / "out", "old");
  io::PendingFile(folder / "out").append("half");
  EXPECT_EQ(test::read_file(folder / "out"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(PendingFile, RefusesAnInputUnderAnotherName) {
  const test::TemporaryFolder folder;
  test::write_file(folder / "in", "samples");
  std::error_code on_windows;
  std::filesystem::create_symlink(folder / "in", folder / "link", on_windows);
  if (on_windows) std::filesystem::create_hard_link(folder / "in", folder / "link");
  io::protect_input(folder / "in");
  EXPECT_THAT([&] { io::PendingFile(folder / "link").commit(); },
              ThrowsMessage<InputError>(HasSubstr("an input")));
}

}  // namespace
}  // namespace glbeam
