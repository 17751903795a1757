// The parts of the server that need no GL. tests/python/test_live_*.py run the whole of it.
#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "core/io/open.hpp"
#include "core/live/controls.hpp"
#include "core/live/recorder.hpp"
#include "core/live/setup.hpp"
#include "tests/live/blocks.hpp"
#include "tests/support/files.hpp"

namespace glbeam::live {
namespace {

live::Setup checked(const Block& block) {
  return check_block(std::as_bytes(std::span(&block, 1)), Budget({}));
}

Complex response(const Block& block, double frequency) {
  const Filter filter = checked(block).acquisition.preferences.filter.value();
  Complex sum;
  for (int i = 0; i < std::ssize(filter.taps); ++i)
    sum += filter.taps[i] * phasor(frequency * (i - filter.lead) / block_rate);
  return sum;
}

TEST(Block, DamageIsRefusedOrHarmless) {
  std::mt19937 random(1);
  constexpr std::array<std::uint32_t, 12> words{
      0, 1, 2, 5, 12, 255, 257, 0x7fffffff, 0xffffffff, 0x7f800000, 0x7f7fffff, 0x00800000};
  int refused = 0;
  constexpr int trials = 4000;
  for (int trial = 0; trial < trials; ++trial) {
    Block block = forces_block();
    const auto bytes = std::as_writable_bytes(std::span(&block, 1));
    for (int fault = 0; fault < 3; ++fault) {
      const std::size_t tail = offsetof(BeamformerSimpleParameters, compute_stages);
      const std::size_t offset = random() % 2 == 0 ? random() % 272 : tail + random() % (sizeof block - tail);
      const std::uint32_t word = random() % 4 == 0 ? random() : words.at(random() % words.size());
      std::memcpy(&bytes[offset / 4 * 4], &word, sizeof word);
    }
    try {
      const live::Setup setup = checked(block);
      const RawLayout& raw = setup.acquisition.raw;
      for (int channel = 0; channel < raw.channels; ++channel) {
        ASSERT_LE(raw.trace_start(channel, raw.events - 1) + raw.samples, raw.frame_samples);
      }
    } catch (const Refusal&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, trials / 10);
  EXPECT_LT(refused, trials * 9 / 10);
  EXPECT_THROW(check_block({}, Budget({})), Refusal);
}

TEST(Block, FiltersInSeriesMultiplyTheirResponses) {
  const Block alone = forces_block();
  Block both = alone;
  both.parameters.compute_stages[1] = BeamformerShaderKind_Filter;
  both.parameters.compute_stage_parameters[1] = 1;
  both.filters[1] = {.sampling_frequency = block_rate / 2, .kaiser = {1e6, 5.65F, 60}};
  both.filter_created[1] = 1;
  for (const auto& [detuning, gain] : {std::pair(0.0, 1.0), {-1e6, 0.5}, {1e6, 0.5}, {1.6e6, 0}}) {
    EXPECT_LT(std::abs(response(both, 5e6 + detuning) / response(alone, 5e6 + detuning) - gain), 3e-3)
        << detuning;
  }
}

TEST(Block, AShortKaiserFilterKeepsItsLowGain) {
  Block block = forces_block();
  block.filters[0].kaiser = {1e5, 0, 8};
  // Eight taps of nearly 2 * cutoff / rate each. Half of a real tone is at this frequency.
  EXPECT_NEAR(std::abs(response(block, 5e6)) / 2, std::sqrt(2) * 8 * 0.02, 2e-3);
}

TEST(Block, AChirpOnRealSamplesIsCompressedInPlaceWithTheOriginalGain) {
  Block block = forces_block();
  block.parameters.compute_stages[0] = BeamformerShaderKind_Decode;
  block.parameters.compute_stages[1] = BeamformerShaderKind_Filter;
  block.filters[0] = {BeamformerFilterKind_MatchedChirp, block_rate, 0, {.matched_chirp = {8e-6F, 4e6, 7e6}}};
  const live::Setup setup = checked(block);
  EXPECT_FALSE(setup.complex_image);
  const Filter& filter = setup.acquisition.preferences.filter.value();
  Complex peak;
  double energy = 0;
  for (int i = 0; i < std::ssize(filter.taps); ++i) {
    const double time = (i - filter.lead) / block_rate;
    const double taper = 0.5 + 0.5 * std::cos(pi * std::max(std::abs(time) - 3.2e-6, 0.0) / 0.8e-6);
    const double echo = taper * phasor((5.5e6 + 3e6 / 8e-6 * time / 2) * time).real();
    peak += filter.taps[i] * echo;
    energy += echo * echo;
  }
  EXPECT_LT(std::abs(peak / energy - 1.0), 0.01);
}

TEST(Block, ForcesIsReceivedOnRowsOnlyWhereThatCanBeMeant) {
  Block block = forces_block();
  const auto lines_run_along_y = [&] {
    return checked(block).acquisition.groups[0].receivers[0].axis.y > 0.9;
  };
  EXPECT_TRUE(lines_run_along_y());
  block.parameters.transmit_receive_orientations[0] = 0x21;
  EXPECT_TRUE(lines_run_along_y());
  std::swap(block.parameters.das_voxel_transform[0], block.parameters.das_voxel_transform[1]);
  EXPECT_FALSE(lines_run_along_y());
}

TEST(Recorder, EachAcquisitionGetsAFileThatOpensAfterEveryFrame) {
  const test::TemporaryFolder folder;
  test::write_file(folder / "scan-2.bp", "precious");
  Block other = forces_block();
  other.parameters.speed_of_sound = 1480;
  other.filters[0] = {
      BeamformerFilterKind_MatchedChirp, block_rate / 2, 1, {.matched_chirp = {4e-6F, -1e6, 2e6}}};
  const std::array setups{checked(forces_block()), checked(other)};
  const auto frame = [&](std::size_t number) {
    return std::vector(setups[0].acquisition.raw.frame_bytes(), static_cast<std::byte>(number));
  };

  Recorder recorder;
  recorder.add(std::make_shared<live::Setup>(setups[0]), frame(9));
  recorder.start(folder / "scan.bp");
  for (std::size_t number = 0; number < 6; ++number) {
    const live::Setup& setup = setups.at(number % 2);
    recorder.add(std::make_shared<live::Setup>(setup), frame(number));
    const auto source = io::open_recording({folder / (number % 2 == 0 ? "scan.bp" : "scan-3.bp")}, {});
    ASSERT_EQ(source->frame_count(), number / 2 + 1);
    EXPECT_EQ(source->acquisition().raw, setup.acquisition.raw);
    EXPECT_EQ(source->acquisition().sound_speed, setup.acquisition.sound_speed);
    EXPECT_EQ(source->acquisition().pulse.chirp.value_or(Chirp()).end_frequency, number % 2 == 0 ? 0 : 7e6);
    std::vector<std::byte> read = frame(99);
    source->read(number / 2, read);
    EXPECT_TRUE(read == frame(number));
  }
  EXPECT_EQ(test::read_file(folder / "scan-2.bp"), "precious");

  other.parameters.readi_group_count = 2;
  recorder.add(std::make_shared<live::Setup>(checked(other)), frame(0));
  EXPECT_FALSE(recorder.status().on);
  EXPECT_EQ(recorder.status().frames, 6);
  EXPECT_THAT(recorder.status().error, testing::HasSubstr("READI"));
  EXPECT_THROW(recorder.start(folder / "missing" / "scan.bp"), InputError);
}

TEST(Controls, WhatAClientWroteIsBroughtIntoRange) {
  Controls controls;
  const Mapping client(controls.memory());
  Board& board = *reinterpret_cast<Board*>(client.bytes().data());
  board.controls = {.transmit_power = NAN, .tgc_control_points = {7}, .save_name_tag_length = 1 << 30};
  ControlValues values = controls.read();
  EXPECT_EQ(values.transmit_power, 0);
  EXPECT_EQ(values.tgc_control_points[0], 1);
  EXPECT_EQ(name_tag(values).size(), 128);

  set_name_tag(values, std::string(127, 'a') + "é");
  controls.relay(BeamformerLiveFeedbackFlags_SaveNameTag, values);
  EXPECT_EQ(board.controls.save_name_tag_length, 127);
  EXPECT_EQ(board.controls.tgc_control_points[0], 7);
  EXPECT_EQ(board.raised_flags, 1U << 4);
}

}  // namespace
}  // namespace glbeam::live
