// Row-column physics, above all where ogl_beamforming departs from it (docs/from-ogl-beamforming.md).
#include <gtest/gtest.h>

#include "core/model/error.hpp"
#include "core/model/hadamard.hpp"
#include "core/schemes/filter_design.hpp"
#include "core/schemes/resolve.hpp"
#include "tests/simulate/experiments/experiment.hpp"

namespace glbeam::test {
namespace {

using Scheme = RowColumnScheme;

constexpr Vec3 bead(0.8 * mm, 0, 9.21 * mm);

std::string refusal_of(const RowColumn& description) {
  try {
    row_column_acquisition(description);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(RowColumn, EveryFamilyOfOrdersDecodesToUnitGain) {
  for (const int order : {1, 2, 12, 16, 20, 24, 40, 48}) {
    const Imager image(row_column_experiment(array_of(Scheme::forces, order, order, 352), {bead}),
                       {.f_number = 0, .interpolation = Interpolation::cubic});
    EXPECT_NEAR(decibels(image.magnitude(bead) / (order * order)), 0, 0.3) << order;
  }
  EXPECT_NE(refusal_of(array_of(Scheme::forces, 36, 36)).find("order 36"), std::string::npos);
}

TEST(RowColumn, TheCodeOfOrder12IsFiredRowByRow) {
  constexpr std::array expected{66, -12, -2, -14, -4, 6, 16, 4, -8, -20, -10, -22};
  for (int event = 0; event < 12; ++event) {
    int sum = 0;
    for (int line = 0; line < 12; ++line) sum += hadamard_sign(12, event, line) * line;
    EXPECT_EQ(sum, expected[event]);
  }
}

TEST(RowColumn, AnOffCentreChirpIsCompressedInPlace) {
  for (const Chirp& chirp : {Chirp{20e-6, 4e6, 7e6}, Chirp{7.3e-6, 6.5e6, 3.5e6}}) {
    RowColumn description = array_of(Scheme::forces, 8, 8, 832);
    description.pulse = chirp_pulse(chirp);
    description.time_offset = chirp.duration / 2;
    const Imager image(row_column_experiment(description, {bead}), {.f_number = 0});
    EXPECT_NEAR(image.peak_near(bead).z, bead.z, wavelength / 16);
    EXPECT_NEAR(decibels(image.magnitude(bead) / 64), 0, 0.4);
    EXPECT_LT(decibels(image.magnitude(bead + Vec3(0, 0, 1.5 * mm)) / 64), -20);
  }
}

TEST(RowColumn, ATonesMirrorIsRejectedAndItsPhaseNeverJumps) {
  for (const Sampling& sampling :
       {Sampling{20e6}, Sampling{27.3e6, 1e-6}, Sampling{10e6, 0, 0, 0.25 / frequency}}) {
    const FilterInput input{sampling, false, frequency, 2};
    const Filter filter = kaiser_filter(input, kaiser_shape_for(input, 0.6 * frequency));
    const auto time_of = [&](int sample) {
      const int second = sampling.pair_gap == 0 ? 0 : sample % 2;
      return sampling.start_time + (sample - second) / sampling.rate + second * sampling.pair_gap;
    };
    const double detuning = 0.25 * frequency;
    reference::Trace tone(2000);
    for (int sample = 0; sample < 2000; ++sample)
      tone[sample] = 3 * std::cos(2 * pi * (frequency + detuning) * time_of(sample));
    const reference::Trace iq = reference::apply_filter(filter, sampling, tone);
    for (int sample = 50; sample < 950; ++sample) {
      ASSERT_LT(std::abs(iq[sample] - 3.0 * phasor(detuning * time_of(2 * sample))), 0.01)
          << sampling.rate << " " << sample;
    }
  }
}

TEST(RowColumn, CoherencyWeightingKeepsPhaseAndDoesNotRipple) {
  const Experiment experiment = row_column_experiment(array_of(Scheme::forces, 16, 16), {bead});
  const Imager plain(experiment);
  const Imager weighted(experiment, {.beamformer = Beamformer::coherency});
  for (int step = -4; step <= 4; ++step) {
    const Vec3 point = bead + Vec3(0, 0, step * wavelength / 32);
    EXPECT_LT(std::abs(weighted.at(point) / plain.at(point) - 1.0), 0.01);
  }
}

TEST(RowColumn, A1S2ReducesEveryEventWithoutWrapping) {
  RowColumn description = array_of(Scheme::forces, 4, 4, 64);
  description.raw = row_column_layout(SampleKind::int16, false, 4, 4, 64, 3 * 4 * 64 + 8, 4, Contrast::a1s2);
  const RawLayout raw = row_column_acquisition(description).raw;
  std::vector<std::byte> frame(raw.frame_bytes());
  for (std::size_t event = 0; event < 4; ++event) {
    const std::size_t first = 2 * raw.channel_stride + 3 * event * 64 + 5;
    store_sample(raw, frame, first, 30000);
    store_sample(raw, frame, first + 64, -20000);
    store_sample(raw, frame, first + 128, -1000.0 * static_cast<double>(event));
  }
  const std::vector<reference::Trace> events = reference::decode_channel(raw, Decode::none, frame, 2);
  for (int event = 0; event < 4; ++event) EXPECT_EQ(events[event][5], 50000.0 + 1000 * event);
}

TEST(RowColumn, AConvergingWaveIsTimedOnBothSidesOfItsFocus) {
  RowColumn description = array_of(Scheme::hercules, 32, 32);
  description.events[0].depth = 9 * mm;
  description.time_offset = 9 * mm / speed + 2e-6;
  const Experiment experiment = row_column_experiment(
      description, {{1 * mm, 0.4 * mm, 5 * mm}, {-1 * mm, 0, 9 * mm}, {0, -0.5 * mm, 14 * mm}});
  const Imager image(experiment);
  for (const Vec3& target : experiment.targets)
    EXPECT_LT(glm::distance(image.peak_near(target), target), wavelength / 4);
}

TEST(RowColumn, AVirtualSourceIsWhereItsOffsetAndDepthSay) {
  RowColumn description = array_of(Scheme::vls, 16, 1);
  description.events[0].set_polar_focus(std::atan(2.0 / -10) / degrees, -std::hypot(2, 10) * mm);
  const Transmit wave = row_column_acquisition(description).groups[0].transmits[0];
  EXPECT_LT(glm::distance(wave.source, {0, 2 * mm, -10 * mm}), 1e-12);
  EXPECT_NEAR(arrival_time(wave, {5 * mm, -1 * mm, 6 * mm}, speed),
              description.time_offset + std::hypot(3, 16) * mm / speed, 1e-15);
}

TEST(RowColumn, AWalkingSliceOfAnOblongArrayHasNoFalsePath) {
  RowColumn description = array_of(Scheme::forces, 16, 16);
  description.transform = centered_transform(16, 64, description.pitch);
  description.events[0].offset = 3 * mm;
  description.events[0].depth = 16 * mm;
  description.time_offset = 4e-6;
  const Vec3 in_slice(0.5 * mm, 3 * mm, 7 * mm);
  const Imager image(row_column_experiment(description, {in_slice}, {{16, 64}}));
  EXPECT_NEAR(image.recipe().grid.origin.y, 3 * mm, 1e-9);
  EXPECT_LT(glm::distance(image.peak_near(in_slice), in_slice), wavelength / 8);

  const Vec3 off_slice(0.5 * mm, 0.5 * mm, 7 * mm);
  const Imager beside(row_column_experiment(description, {off_slice}, {{16, 64}}));
  EXPECT_LT(glm::distance(beside.peak_near(off_slice), off_slice), wavelength / 4);
}

TEST(RowColumn, TheTransformIsUsedAsGiven) {
  RowColumn description = array_of(Scheme::hercules, 16, 16);
  const std::vector<Receiver> centered = row_column_acquisition(description).groups[0].receivers;
  EXPECT_LT(glm::length(centered.front().position + centered.back().position), 1e-12);
  description.transform[3] = {2.4 * mm, 2.4 * mm, 0, 1};
  EXPECT_LT(glm::distance(row_column_acquisition(description).groups[0].receivers[0].position,
                          {-2.4 * mm, -2.4 * mm, 0}),
            1e-12);
}

TEST(RowColumn, RealRfStaysRealThroughALowPass) {
  Experiment experiment = row_column_experiment(array_of(Scheme::forces, 8, 8), {bead});
  const Imager unfiltered(experiment, {.filter = FilterKind::none});
  experiment.acquisition.preferences.filter =
      kaiser_filter({experiment.acquisition.sampling}, {9.5e6, 5.65, 61});
  const Complex value = Imager(experiment).at(bead);
  EXPECT_EQ(value.imag(), 0);
  EXPECT_NEAR(value.real() / unfiltered.at(bead).real(), 1, 0.01);
}

TEST(RowColumn, ReadiGroupsSumToTheFullImage) {
  const Vec3 beside = bead + Vec3(0.9 * mm, 0, 0.05 * mm);
  const Imager full(row_column_experiment(array_of(Scheme::forces, 32, 32), {bead}));
  Complex at_bead;
  Complex at_beside;
  for (int group = 0; group < 4; ++group) {
    RowColumn description = array_of(Scheme::forces, 32, 8);
    description.readi_groups = 4;
    description.readi_group = group;
    const Imager image(row_column_experiment(description, {bead}));
    at_bead += image.at(bead) / 4.0;
    at_beside += image.at(beside) / 4.0;
  }
  EXPECT_LT(std::abs(at_bead - full.at(bead)), 1e-5 * full.magnitude(bead));
  EXPECT_LT(std::abs(at_beside - full.at(beside)), 1e-5 * full.magnitude(bead));
}

TEST(RowColumn, TheHerculesWeightIsOnUnlessSwitchedOff) {
  const Experiment experiment = row_column_experiment(array_of(Scheme::hercules, 4, 4), {bead});
  const double weighted = Imager(experiment, {.f_number = 0}).magnitude(bead);
  EXPECT_NEAR(weighted / Imager(experiment, {.f_number = 0, .hercules_weight = false}).magnitude(bead),
              3.5 / 4, 0.005);
  EXPECT_EQ(Imager(experiment, {.f_number = 0, .hercules_weight = true}).magnitude(bead), weighted);
  EXPECT_THROW(resolve(experiment_named("forces").acquisition, {.hercules_weight = false}), InputError);
}

TEST(RowColumn, WhatCannotBeBeamformedIsRefusedByName) {
  const auto expect_refusal = [](Scheme scheme, const std::function<void(RowColumn&)>& change,
                                 const std::string& cause) {
    RowColumn description = array_of(scheme, 8, 8);
    change(description);
    const std::string message = refusal_of(description);
    EXPECT_NE(message.find(cause), std::string::npos) << message;
  };
  for (const Scheme scheme :
       {Scheme::races, Scheme::epic_forces, Scheme::epic_uforces, Scheme::epic_uhercules}) {
    expect_refusal(
        scheme, [](RowColumn&) {}, std::string(scheme_name(scheme)) + " is only a name");
  }
  expect_refusal(
      Scheme::uforces, [](RowColumn&) {}, "sparse element");
  expect_refusal(
      Scheme::forces, [](RowColumn& array) { array.transform = glm::dmat4(0); }, "transform");
  expect_refusal(
      Scheme::hercules, [](RowColumn& array) { array.pitch[1] = 0; }, "pitch along y");
  expect_refusal(
      Scheme::tpw, [](RowColumn& array) { array.events[0].receive = Lines::none; }, "receive orientation");
  expect_refusal(
      Scheme::tpw, [](RowColumn& array) { array.events.resize(3); }, "for 8 events");
  expect_refusal(
      Scheme::forces, [](RowColumn& array) { array.readi_group = array.readi_groups = 2; }, "READI group 2");
}

}  // namespace
}  // namespace glbeam::test
