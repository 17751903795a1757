// Descriptions and series, as far as the samples. tests/python checks the images.
#include "core/io/description/description.hpp"

#include <numeric>

#include "tests/io/read/support.hpp"

namespace glbeam::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  const std::size_t at = text.find(from);
  EXPECT_NE(at, std::string::npos) << from;
  return text.replace(at, from.size(), to);
}

// Two frames of 2 events x 4 channels x 24 samples, counting up from `first`.
std::string counting(std::int16_t first = 0, std::size_t frames = 2) {
  std::vector<std::int16_t> numbers(frames * 192);
  std::iota(numbers.begin(), numbers.end(), first);
  return as_bytes(numbers);
}

double sample_at(Source& source, std::size_t frame, int event, int channel, int sample) {
  const RawLayout& layout = source.acquisition().raw;
  return load_sample(layout, frame_of(source, frame), layout.trace_start(channel, event) + sample).real();
}

class Description : public testing::Test {
 protected:
  Description() { write_file(folder / "rf.bin", counting()); }

  std::unique_ptr<Source> open(const std::string& contents, const Settings& settings = {}) {
    write_file(folder / "rf.toml", contents);
    return io::open_recording({folder / "rf.toml"}, settings);
  }
  std::string refused(const std::string& from, const std::string& to) {
    return refusal([&] { open(replaced(text, from, to)); });
  }

  TemporaryFolder folder;
  std::string text = R"(version = 1
[data]
file = "rf.bin"
type = "int16"
axes = ["frame", "event", "channel", "sample"]
shape = [-1, 2, 4, 24]
[timing]
sampling_frequency_mhz = 20
start_time_us = 1.5
center_frequency_mhz = 5
sound_speed_m_per_s = 1500
[probe]
type = "linear"
pitch_mm = 0.3
[transmit]
type = "plane"
angles_deg = [-30, 30]
time_zero = "origin"
)";
};

TEST_F(Description, ARawFileIsNotPacked) { EXPECT_FALSE(open(text)->is_packed()); }

TEST_F(Description, GivesItsValuesInSiUnits) {
  const auto source = open(text);
  const Acquisition& acquisition = source->acquisition();
  EXPECT_EQ(source->frame_count(), 2);
  EXPECT_EQ(sample_at(*source, 1, 1, 2, 3), 192 + 96 + 48 + 3);
  EXPECT_EQ(acquisition.sampling.rate, 20e6);
  EXPECT_DOUBLE_EQ(acquisition.sampling.start_time, 1.5e-6);
  EXPECT_DOUBLE_EQ(acquisition.groups[0].receivers[3].position.x, 0.45e-3);
  EXPECT_NEAR(arrival_time(acquisition.groups[0].transmits[1], {3e-3, 0, 0}, 1500), 1e-6, 1e-15);
  EXPECT_THAT(acquisition.notes, testing::IsEmpty());
  const auto fired = open(replaced(text, "origin", "first-firing"));
  EXPECT_NEAR(arrival_time(fired->acquisition().groups[0].transmits[1], {-0.45e-3, 0, 0}, 1500), 0, 1e-15);
}

TEST_F(Description, NamesTheLineAndKeyOfEachMistake) {
  EXPECT_THAT(refused("pitch_mm", "pich_mm"),
              StartsWith((folder / "rf.toml").string() + ": line 14: probe.pich_mm is an unknown key"));
  EXPECT_THAT(refused("[probe]", "[transducer]"), HasSubstr("transducer is an unknown key"));
  EXPECT_THAT(refused("pitch_mm = 0.3", "pitch_mm = 0.3\nradius_mm = 40"),
              HasSubstr("probe.radius_mm does not apply"));
  EXPECT_THAT(refused("0.3", "\"0,3\""), HasSubstr("probe.pitch_mm is \"0,3\"; expected a number"));
  EXPECT_THAT(refused("0.3", "-0.3"), HasSubstr("probe.pitch_mm is -0.3"));
  EXPECT_THAT(refused("0.3", "nan"), HasSubstr("probe.pitch_mm holds nan"));
  EXPECT_THAT(refused("0.3", "0.3\nelements = 24"), HasSubstr("gives 24, but the data has 4 channels"));
  EXPECT_THAT(refused("[-30, 30]", "[-30, 0, 30]"),
              HasSubstr("transmit.angles_deg has 3 values; expected 2"));
  EXPECT_THAT(refused("[-30, 30]", "[0]"), HasSubstr("transmit.angles_deg has 1 values; expected 2"));
  EXPECT_THAT(refused("[-30, 30]", "[-30, 130]"), HasSubstr("transmit.angles_deg holds 130"));
  EXPECT_THAT(refused("24]", "25]"),
              HasSubstr("data.shape needs a multiple of 400 bytes, but the file has 768"));
  EXPECT_THAT(refused("\"event\"", "\"frame\""), HasSubstr("names frame twice"));
  EXPECT_THAT(refused("\"event\"", "\"angle\""), HasSubstr("data.axes is \"angle\"; expected one of"));
  EXPECT_THAT(refused("version = 1", "version = 2"), HasSubstr("newer glbeam"));
  EXPECT_THAT(refused("rf.bin", "gone.bin"), AllOf(HasSubstr("gone.bin"), HasSubstr("No such file")));
  EXPECT_THAT(refused("rf.bin", "C:\\data\\rf.bin"), HasSubstr("single quotes"));
  EXPECT_THAT(refused("rf.bin", "scans\\rf.bin"), HasSubstr("single quotes"));
}

TEST_F(Description, AsksByNameForWhatItLacks) {
  EXPECT_THAT(refused("version = 1", ""), HasSubstr("version is missing"));
  EXPECT_THAT(refused("start_time_us = 1.5", ""), HasSubstr("timing.start_time_us is missing"));
  EXPECT_THAT(refused("time_zero = \"origin\"", ""), HasSubstr("transmit.time_zero is missing"));
  EXPECT_THAT(refused("sound_speed_m_per_s = 1500", ""),
              AllOf(HasSubstr("timing.sound_speed_m_per_s"), HasSubstr("--sound-speed")));
  Settings settings;
  settings.beamform.sound_speed = 1480;
  EXPECT_EQ(open(replaced(text, "sound_speed_m_per_s = 1500", ""), settings)->acquisition().sound_speed,
            1480);
  // Both time zeros agree for a wave that is not steered.
  EXPECT_NO_THROW(open(replaced(replaced(text, "time_zero = \"origin\"", ""), "[-30, 30]", "0")));
}

TEST_F(Description, OpensAsWindowsSavesItWithPathsInOtherScripts) {
  fs::create_directory(folder / "超音波 data");
  fs::rename(folder / "rf.bin", folder / "超音波 data/Prüfung {1}.bin");
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : replaced(text, "\"rf.bin\"", "'超音波 data\\Prüfung {1}.bin'")) {
    saved += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
  }
  write_file(folder / "rf.toml.txt", saved);
  EXPECT_EQ(sample_at(*io::open_recording({folder / "rf.toml.txt"}, {}), 1, 0, 0, 5), 197);
}

TEST_F(Description, ReadsHeadersByteOrdersStackedEventsAndChannelMaps) {
  std::string swapped = counting();
  for (std::size_t at = 0; at < swapped.size(); at += 2) std::swap(swapped[at], swapped[at + 1]);
  write_file(folder / "rf.bin", "abc" + swapped);
  const auto source = open(replaced(replaced(text, "\"event\", ", ""), "[-1, 2, 4, 24]",
                                    "[2, 4, 48]\nheader_bytes = 3\nbyte_order = 'big'\n"
                                    "samples_per_event = 20\nevents = 2\nchannel_map = [3, 0, 1]"));
  EXPECT_EQ(source->acquisition().raw.channels, 3);
  EXPECT_EQ(sample_at(*source, 1, 1, 0, 2), 192 + 3 * 48 + 20 + 2);
}

TEST_F(Description, PutsTheThreeFiringsOfAContrastEventTogether) {
  const auto source = open(replaced(text, "[-1, 2, 4, 24]", "[-1, 6, 4, 8]\ncontrast = 'a1s2'"));
  EXPECT_EQ(source->acquisition().raw.events, 2);
  EXPECT_EQ(sample_at(*source, 0, 1, 2, 2 * 8 + 1), 5 * 32 + 2 * 8 + 1);
}

TEST_F(Description, ListsAndPicksAcquisitions) {
  Settings settings;
  settings.source.acquisition = 1;
  const auto source = open(replaced(text, "\"frame\"", "\"acquisition\""), settings);
  EXPECT_EQ(source->frame_count(), 1);
  EXPECT_EQ(sample_at(*source, 0, 0, 0, 0), 192);
  EXPECT_THAT(source->acquisition().notes, testing::Contains(HasSubstr("acquisition 1 of 2")));
  EXPECT_THAT(refusal([&] { open(text, settings); }), HasSubstr("there is no acquisition 1"));
}

TEST_F(Description, RefusesAFramePastTheLimitWithoutReadingIt) {
  fs::resize_file(folder / "rf.bin", 3ULL << 30U);
  EXPECT_THAT(refused("[-1, 2, 4, 24]", "[1, 768, 1024, 2048]"), HasSubstr("the limit"));
}

TEST_F(Description, NoticesAFileThatChangesWhileOpen) {
  const auto source = open(text);
  fs::resize_file(folder / "rf.bin", 500);
  EXPECT_THAT(refusal([&] { frame_of(*source, 0); }), AllOf(HasSubstr("rf.bin"), HasSubstr("changed")));
}

TEST_F(Description, FilesAfterItFormOneSeries) {
  open(text);
  write_file(folder / "b.bin", counting(1000, 1));
  write_file(folder / "c.bin", counting(2000, 3));
  const auto series =
      io::open_recording({folder / "rf.toml", folder / "c.bin", folder / "b.bin", folder / "rf.bin"}, {});
  ASSERT_EQ(series->frame_count(), 6);
  for (const auto& [frame, first] : {std::pair(0, 2000), {2, 2384}, {3, 1000}, {5, 192}, {1, 2192}}) {
    EXPECT_EQ(sample_at(*series, frame, 0, 0, 0), first);
  }
}

TEST_F(Description, ASeriesMustShareOneAcquisition) {
  open(text);
  const auto with_other = [&](const std::string& from, const std::string& to) {
    write_file(folder / "other.toml", replaced(text, from, to));
    return refusal([&] { io::open_recording({folder / "rf.toml", folder / "other.toml"}, {}); });
  };
  EXPECT_THAT(with_other("= 20", "= 25"),
              AllOf(HasSubstr("other.toml: the sampling frequency is 25 MHz, but 20"), HasSubstr("rf.toml")));
  EXPECT_THAT(with_other("24]", "12]"), HasSubstr("12 int16 samples, but"));
  EXPECT_THAT(with_other("30]", "29]"), HasSubstr("transmits"));
  EXPECT_THAT(with_other("0.3", "0.31"), HasSubstr("probe"));
  EXPECT_EQ(with_other("0.3", "0.30000001"), "nothing was refused");
}

TEST_F(Description, ASeriesHasAFrameRateOnlyIfItsFilesAgree) {
  const auto rate_with = [&](const std::string& other) {
    write_file(folder / "a.toml", replaced(text, "[probe]", "frame_rate_hz = 50\n[probe]"));
    write_file(folder / "b.toml", replaced(text, "[probe]", "frame_rate_hz = " + other + "\n[probe]"));
    return io::open_recording({folder / "a.toml", folder / "b.toml"}, {})->acquisition().frame_rate;
  };
  EXPECT_EQ(rate_with("50"), 50);
  EXPECT_EQ(rate_with("60"), std::nullopt);
}

TEST_F(Description, SignsThatCannotBeDecodedGetANoteUnlessACodeIsStated) {
  const auto notes = [&](const std::string& more) {
    const std::string weights = "[transmit]\napodization = [[1, 1, 1, 1], [1, -1, 1, -1]]";
    return open(replaced(text, "[transmit]", weights + more))->acquisition().notes;
  };
  EXPECT_THAT(notes(""), testing::Contains(HasSubstr("cannot be decoded")));
  EXPECT_THAT(notes("\ncode = 'hadamard'"), testing::Not(testing::Contains(HasSubstr("cannot be decoded"))));
}

TEST_F(Description, TheSurveyOfAnUnknownFileIsOneToFillIn) {
  // Windows allows no double quote in a name.
  const fs::path file = folder / (fs::path::preferred_separator == '/' ? "my \"scan\".npy" : "my 'scan'.npy");
  write_file(file, npy_file("{'descr': '<i2', 'fortran_order': True, 'shape': (24, 8, 2), }", counting()));
  EXPECT_THROW(io::open_recording({file}, {}), io::UnknownFormat);
  std::string survey = io::survey(file);
  EXPECT_THAT(survey, HasSubstr("24 x 8 x 2 int16"));
  EXPECT_THAT(refusal([&] { open(survey); }), HasSubstr("timing.sampling_frequency_mhz is \"?\""));
  for (const char* value : {"20", "0", "1540", "5", "0.3", "0, 0", "'origin'"}) {
    survey.replace(survey.find("\"?\"", survey.find("[timing]")), 3, value);
  }
  EXPECT_EQ(sample_at(*open(survey), 0, 1, 2, 3), 192 + 48 + 3);
}

TEST_F(Description, EveryCutOrChangedByteIsReadOrRefused) {
  std::size_t refusals = 0;
  const auto attempt = [&](const std::string& contents) {
    refusals += refusal([&] { frame_of(*io::open_description(contents, folder.path(), {}), 0); }) !=
                        "nothing was refused"
                    ? 1
                    : 0;
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    attempt(text.substr(0, at));
    for (const char letter : {'0', '-', '['}) attempt(text.substr(0, at) + letter + text.substr(at + 1));
  }
  EXPECT_GT(refusals, 3 * text.size());
}

}  // namespace
}  // namespace glbeam::test
