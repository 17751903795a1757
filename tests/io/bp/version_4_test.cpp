// Each trace is filled with a number made of its indices, and stored by loops that follow the layout's order.
#include <array>

#include "tests/io/bp/fixture.hpp"

namespace glbeam::test {
namespace {

constexpr int trace_samples = 10;
constexpr std::array<int, 4> axis_lengths{2, 4, 2, 3};  // Events, channels, acquisitions and ensembles.

int trace_number(int event, int channel, int acquisition, int ensemble) {
  return 1 + event + 10 * channel + 100 * acquisition + 1000 * ensemble;
}

std::string stored_trace(int number) {
  Draft trace;
  for (int sample = 0; sample < trace_samples; ++sample)
    trace.put(2UL * sample, static_cast<std::int16_t>(sample == 0 ? number : -number));
  return trace.bytes;
}

// A stream of one uncompressed block.
std::string as_zstd(const std::string& data) {
  const Draft start =
      Draft().put(0, 0xFD2FB528, std::uint16_t{0x5800}, static_cast<int>(data.size()) << 3 | 1);
  return start.bytes.substr(0, 9) + data;
}

class Version4 : public BpFiles {
 protected:
  // The first event receives on the columns, and the second on the rows.
  static Draft header() {
    return Draft{version_4_draft().bytes.substr(0, 404)}.put(68, trace_samples, 2, 4, 2, 3).put(499, '\0');
  }

  void expect_every_trace(const Draft& draft, int captures) {
    for (const int acquisition : {0, 1}) {
      const auto source = open(draft, acquisition);
      const RawLayout& raw = source->acquisition().raw;
      ASSERT_EQ(source->frame_count(), 3 * captures);
      for (const int frame : {1, 2, 0, 3 * captures - 1, 1}) {
        const std::vector<std::byte> samples = frame_of(*source, frame);
        for (int trace = 0; trace < 8; ++trace) {
          const int number = trace_number(trace % 2, trace / 2, acquisition, frame % 3);
          const std::size_t start = raw.trace_start(trace / 2, trace % 2);
          ASSERT_EQ(load_sample(raw, samples, start).real(), number);
          ASSERT_EQ(load_sample(raw, samples, start + trace_samples - 1).real(), -number);
        }
      }
    }
  }

  void expect_every_trace_however_kept(const Draft& draft, const std::string& data) {
    for (const int compression : {0, 1}) {
      const std::string stored = compression == 1 ? as_zstd(data) : data;
      Draft embedded = Draft(draft).put(16, std::uint64_t{stored.size()}, 500, compression);
      embedded.bytes += stored + "more";
      expect_every_trace(embedded, 1);
      for (const std::string name : {"scan_00", "scan_01"})
        write_file(folder / (name + (compression == 1 ? ".zst" : ".bin")), stored);
      expect_every_trace(Draft(draft).put(24, -1, compression), 2);
    }
  }
};

TEST_F(Version4, BlocksHoldTheAxesInAnyOrderWithOrWithoutPadding) {
  std::array<int, 4> axes{0, 1, 2, 3};
  for (int variant = 0; variant < 24; ++variant, std::ranges::next_permutation(axes)) {
    SCOPED_TRACE(variant);
    const int per_block = variant % 3 == 0 ? 0 : 5;
    std::string data;
    std::array<int, 4> at{};
    for (int trace = 1; trace <= 48; ++trace) {
      data += stored_trace(trace_number(at[0], at[1], at[2], at[3]));
      if (per_block > 0 && (trace % per_block == 0 || trace == 48))
        data.resize((data.size() / 106 + 1) * 106, 'x');
      for (const int axis : axes) {
        if (++at.at(axis) < axis_lengths.at(axis)) break;
        at.at(axis) = 0;
      }
    }
    expect_every_trace_however_kept(header().put(368, axes, 106, per_block), data);
  }
}

TEST_F(Version4, StacksFollowTheirPermutationAndTheMapOfTheLinesThatReceive) {
  using Map = std::array<std::uint16_t, 5>;
  constexpr Map identity{0, 1, 2, 3, 4};
  constexpr Map row_map{4, 2, 1, 3, 0};
  constexpr Map column_map{1, 0, 3, 2, 4};
  for (const int per_stack : {1, 4, 5, 12}) {
    for (const bool mapped : {false, true}) {
      SCOPED_TRACE(per_stack);
      const std::array<int, 4> slots = mapped ? std::array{2, 0, 3, 1} : std::array{0, 1, 2, 3};
      std::vector<std::array<std::string, 5>> stacks((12 + per_stack - 1) / per_stack);
      for (int slot = 0; slot < 12; ++slot) {
        const int firing = static_cast<int>(std::ranges::find(slots, slot % 4) - slots.begin());
        const Map& map = !mapped ? identity : firing % 2 == 0 ? column_map : row_map;
        for (int line = 0; line < 5; ++line)
          stacks[slot / per_stack].at(map.at(line)) +=
              stored_trace(trace_number(firing % 2, line, firing / 2, slot / 4));
      }
      const int channel_bytes = 20 * per_stack + 6;
      std::string data;
      for (const auto& stack : stacks) {
        for (const std::string& channel : stack)
          data += channel + std::string(channel_bytes - channel.size(), 'x');
      }
      Draft draft = header().put(36, 1).put(368, 0, 2, 3, channel_bytes, 5, per_stack, 0, -1, 0);
      if (mapped) draft.put(392, 410, 420, 440).put(410, row_map, column_map).put(440, slots);
      expect_every_trace_however_kept(draft, data);
    }
  }
}

TEST_F(Version4, EachAcquisitionHasItsOwnPulseTimeOffsetAndSources) {
  EXPECT_EQ(remarks(version_4_draft()), "");
  EXPECT_EQ(remarks(stack_draft()), "");
  EXPECT_FALSE(open(version_4_draft())->acquisition().pulse.chirp);
  const auto source = open(version_4_draft().put(124, 0.04F).put(32, 1).put(68, 50), 1);
  const Acquisition& acquisition = source->acquisition();
  EXPECT_EQ(acquisition.pulse.chirp.value().start_frequency, 3e6);
  EXPECT_EQ(acquisition.sampling.mixing_frequency, 4e6);
  EXPECT_NEAR(acquisition.frame_rate.value(), 25, 1e-4);
  EXPECT_NEAR(arrival_time(acquisition.groups[0].transmits[0], {0, 3e-3, 10e-3}, 1500), 22e-6, 1e-11);
}

TEST_F(Version4, StatedElementCountsCanMakeTheChannelsRowsAndThenColumns) {
  const auto source = open(version_4_draft().put(44, 1, 3).put(68, 50, 2, 4));
  const std::vector<Group>& groups = source->acquisition().groups;
  ASSERT_EQ(groups[0].receivers.size(), 3);
  EXPECT_EQ(groups[0].receivers[0].channel, 1);
  ASSERT_EQ(groups[1].receivers.size(), 1);
  EXPECT_EQ(groups[1].receivers[0].channel, 0);
}

TEST_F(Version4, ContrastIsCombinedAlreadyUnlessThePaddingCouldHoldTheOtherTraces) {
  EXPECT_THAT(remarks(version_4_draft().put(136, 1)), HasSubstr("taken as already combined"));
  const Draft roomy = stack_draft().put(68, 50).put(136, 2);
  expect_refusal(roomy, "not marked as combined");
  EXPECT_EQ(open(Draft(roomy).put(140, 1))->acquisition().raw.contrast, Contrast::none);
}

TEST_F(Version4, DoubtsAreToldAndRefusalsNameTheirCause) {
  EXPECT_THAT(remarks(version_4_draft().put(172, 280)), HasSubstr("extension"));
  EXPECT_THAT(remarks(stack_draft().put(368, 0, 3, 2)), HasSubstr("warning: the stack's axes"));
  const std::array<std::uint16_t, 4> turned{1, 2, 3, 0};
  expect_refusal(header().put(36, 1).put(368, 0, 2, 3, 20, 4, 1, -1, 410, -1).put(410, turned),
                 "map of the columns is not its own inverse");
  expect_refusal(stack_draft().put(164, 0), "map of the rows is not its own inverse");
  expect_refusal(stack_draft().put(272, 1), "holds 1 twice");
  expect_refusal(stack_draft().put(272, 4), "each of 0 to 3 once, but holds 4");
  expect_refusal(stack_draft().put(384, 1), "stores 1 channels");
  expect_refusal(stack_draft().put(388, 4), "4 traces of 200 bytes in 600 bytes");
  expect_refusal(stack_draft().put(380, UINT32_MAX, UINT32_MAX), "more data than a file can hold");
  expect_refusal(stack_draft().put(80, 1 << 30), "permutation would take");
  expect_refusal(version_4_draft().put(84, 1 << 30), "the dimensions call for");
  expect_refusal(version_4_draft().put(372, 0), "each of 0 to 3 must come once");
  expect_refusal(version_4_draft().put(36, 2), "layout 2");
  expect_refusal(version_4_draft().put(40, -1), "layout parameters is missing");
  expect_refusal(version_4_draft().put(108, 2), "tiles");
}

}  // namespace
}  // namespace glbeam::test
