// What the import form edits.
#include "core/io/description/draft.hpp"

#include <numeric>

#include "tests/io/read/support.hpp"

namespace glbeam::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class RawDraft : public testing::Test {
 protected:
  static io::Survey counting_file(const std::filesystem::path& file) {
    std::vector<std::int16_t> numbers(std::size_t{2} * 4 * 4 * 24);
    std::iota(numbers.begin(), numbers.end(), 0);
    write_file(file, as_bytes(numbers));
    return io::Survey(file);
  }

  void type(std::string_view table, std::string_view name, std::string_view text) {
    draft.set({table, name}, {std::string(text)});
  }
  std::unique_ptr<Source> open() { return io::open_unsaved(draft.text(), {draft.survey().file}, {}); }

  TemporaryFolder folder;
  io::Draft draft{counting_file(folder / "it's raw.bin")};
};

TEST_F(RawDraft, NeedsAShapeAndThenPreviewsWithStandIns) {
  EXPECT_THAT(refusal([&] { open(); }), HasSubstr("Shape is needed"));
  type("data", "shape", "[-1, 4 4 24]");
  type("timing", "center_frequency_mhz", "5");
  EXPECT_THAT(draft.axes(), ElementsAre("frame", "event", "channel", "sample"));
  EXPECT_THAT(draft.missing(), ElementsAre("Number type", "Sampling rate", "Start time", "Sound speed",
                                           "Pitch", "Angles", "Time zero"));
  EXPECT_EQ(open()->frame_count(), 2);

  draft.set_axis(1, "channel");
  EXPECT_THAT(draft.axes(), ElementsAre("frame", "channel", "event", "sample"));
  const auto source = open();
  const RawLayout& raw = source->acquisition().raw;
  EXPECT_EQ(load_sample(raw, frame_of(*source, 1), raw.trace_start(2, 1) + 3).real(), 384 + 192 + 24 + 3);
}

TEST_F(RawDraft, TakesRangesAndRefusesADecimalComma) {
  type("data", "shape", "2 4 4 24");
  type("transmit", "angles_deg", "-9:9:4");
  EXPECT_THAT(draft.text(), HasSubstr("angles_deg = [-9, -3, 3, 9]"));
  type("probe", "pitch_mm", "0,3");
  EXPECT_THAT(refusal([&] { open(); }), HasSubstr("Pitch must be one number"));
}

TEST_F(RawDraft, NamesItsFileFromAFolderThatHoldsItAndOtherwiseInFull) {
  type("data", "shape", "2 4 4 24");
  const std::filesystem::path file = draft.survey().file;
  EXPECT_THAT(draft.text(file.parent_path()), HasSubstr("file = \"it's raw.bin\""));
  EXPECT_THAT(draft.text(folder / "below"), HasSubstr(file.generic_string()));
}

TEST_F(RawDraft, KeepsItsAxesThroughATypingError) {
  type("data", "shape", "8 4 24");
  draft.set_axis(0, "channel");
  type("data", "shape", "8 4 24x");
  type("data", "shape", "8 4 24");
  EXPECT_THAT(draft.axes(), ElementsAre("channel", "event", "sample"));
}

TEST_F(RawDraft, EveryProbeAndTransmitAsksForKeysThatTheReaderTakes) {
  type("data", "shape", "2 4 4 24");
  type("timing", "center_frequency_mhz", "5");
  type("probe", "elements", "2 2");
  type("probe", "x_mm", "-1:1:4");
  for (const std::string_view probe : io::draft_probe_types()) {
    for (const std::string_view transmit : io::draft_transmit_types(probe)) {
      SCOPED_TRACE(std::string(probe) + " " + std::string(transmit));
      type("probe", "type", probe);
      type("transmit", "type", transmit);
      // A table can only come from an array, and a raw file has none.
      if (transmit == "delays") {
        EXPECT_THAT(refusal([&] { open(); }), HasSubstr("Delays is needed"));
      } else {
        EXPECT_EQ(open()->acquisition().raw.events, 4);
      }
    }
  }
}

}  // namespace
}  // namespace glbeam::test
