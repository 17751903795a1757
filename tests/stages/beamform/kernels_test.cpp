#include <gtest/gtest.h>

#include "core/schemes/probe_edges.hpp"
#include "tests/stages/beamform/scene.hpp"

namespace glbeam::test {
namespace {

// Work that the kernel can do, with few enough terms that most voxels have none at a jump.
Trial trial_for(Kernel kernel) {
  Trial trial{.kernel = kernel};
  trial.recipe = kernel == Kernel::pairs      ? synthetic_aperture(19)
                 : kernel == Kernel::lattice  ? receiver_lattice(11, 9)
                 : kernel == Kernel::ensemble ? plane_waves(2, 19)
                                              : plane_waves(18, 11);
  if (kernel == Kernel::ensemble) trial.frames = 3;
  return trial;
}

class EachKernel : public testing::TestWithParam<Kernel> {};

TEST_P(EachKernel, AgreesAtEveryInterpolation) {
  for (const auto interpolation : {Interpolation::nearest, Interpolation::linear, Interpolation::cubic}) {
    SCOPED_TRACE(name_of(interpolation));
    Trial trial = trial_for(GetParam());
    trial.recipe.interpolation = interpolation;
    expect_agreement(trial);
  }
}

// Those of AMD's and Intel's GPUs. Their size follows from that of an entry, which nearest shares with
// linear.
TEST_P(EachKernel, AgreesWithSmallBlocks) {
  for (const auto interpolation : {Interpolation::linear, Interpolation::cubic}) {
    SCOPED_TRACE(name_of(interpolation));
    Trial trial = trial_for(GetParam());
    if (GetParam() == Kernel::ensemble) trial.frames = 15;
    trial.recipe.interpolation = interpolation;
    const auto block_with = [&](bool few_registers) {
      trial.limits.few_registers = few_registers;
      return make_plan({trial.recipe, trial.limits, trial.frames, trial.kernel}).sums[0].shader.block;
    };
    const int tuned = block_with(false);
    EXPECT_LT(block_with(true), tuned);
    expect_agreement(trial);
  }
}

TEST_P(EachKernel, AgreesWithEveryWindow) {
  for (const auto window : {Window::uniform, Window::hamming, Window::tukey}) {
    Trial trial = trial_for(GetParam());
    trial.recipe.window = window;
    EXPECT_LT(run(trial).error_db, fast_limit_db) << name_of(window);
  }
}

TEST_P(EachKernel, AgreesWithTheWholeApertureAndOnAndBehindTheProbe) {
  Trial trial = trial_for(GetParam());
  trial.recipe.sampling.start_time = -2.01e-6;
  trial.recipe.grid = Grid::from_axes({-1.5e-3, 1.5e-3, 11}, {}, {-2e-3, 4e-3, 13});
  for (const double f_number : {0.0, 0.55}) {
    trial.recipe.f_number = f_number;
    EXPECT_LT(run(trial).error_db, fast_limit_db) << f_number;
  }
}

TEST_P(EachKernel, AgreesWithSignedWeightsADeadChannelAndSeveralFrames) {
  Trial trial = trial_for(GetParam());
  Group& group = trial.recipe.groups[0];
  group.transmits[0].weight = -300;
  group.receivers[2].weight = -0.5;
  std::erase_if(group.receivers, [](const Receiver& receiver) { return receiver.channel == 4; });
  trial.frames = 3;
  expect_agreement(trial);
}

TEST_P(EachKernel, AgreesOnATiltedProbeAndGrid) {
  Trial trial = trial_for(GetParam());
  const auto tilt = [](Vec3& v) { v = {0.96 * v.x + 0.28 * v.z, v.y, 0.96 * v.z - 0.28 * v.x}; };
  Group& group = trial.recipe.groups[0];
  for (Receiver& receiver : group.receivers) {
    for (Vec3* vector : {&receiver.position, &receiver.normal}) tilt(*vector);
  }
  for (Transmit& transmit : group.transmits) {
    for (Vec3* vector : {&transmit.origin, &transmit.source, &transmit.direction}) tilt(*vector);
  }
  trial.recipe.grid = {
      {-1e-3, -1e-3, 3e-3}, {Vec3(0), Vec3(5e-3, 2e-3, 0), Vec3(0, 1e-3, 8e-3)}, {1, 17, 18}};
  expect_agreement(trial);
}

TEST_P(EachKernel, AgreesOnASectorAndOnScatteredPoints) {
  Trial trial = trial_for(GetParam());
  trial.recipe.grid = Grid::from_axes({-0.6, 0.5, 9}, {-0.2, 0.1, 3}, {5e-3, 14e-3, 13});
  trial.recipe.grid.apex = Vec3(0.2e-3, 0, -2e-3);
  expect_agreement(trial);

  std::vector<Vec3> points = trial.recipe.grid.positions();
  for (std::size_t i = 0; i < points.size(); ++i) std::swap(points[i], points[i * i % points.size()]);
  trial.recipe.grid = Grid::from_points(points, {27, 1, 13});
  EXPECT_EQ(trial.recipe.grid.part({{3, 0, 2}, {5, 1, 4}}).position(6), points[3 * 27 + 4]);
  trial.limits.submission_terms = 20000;
  expect_agreement(trial);
}

TEST_P(EachKernel, AgreesWithAWeightForEachTrace) {
  Trial trial = trial_for(GetParam());
  for (int trace = 0; trace < trial.recipe.raw.events * trial.recipe.raw.channels; ++trace)
    trial.recipe.trace_weights.push_back(700 * std::sin(trace));
  expect_agreement(trial);
}

TEST_P(EachKernel, AgreesWhenTheLoopLimitSplitsIt) {
  Trial trial = trial_for(GetParam());
  trial.limits.loop_iterations = 400;
  const Outcome outcome = run(trial);
  EXPECT_GT(outcome.plan.sums.size(), 1U);
  EXPECT_LT(outcome.error_db, fast_limit_db);
}

// Every term in phase and at full scale: the worst case for half-float sums.
TEST_P(EachKernel, DoesNotOverflowAtFullScale) {
  Trial trial = trial_for(GetParam());
  if (GetParam() == Kernel::transmits) trial.recipe = plane_waves(150, 3);
  if (GetParam() == Kernel::pairs) trial.recipe = synthetic_aperture(70);
  if (GetParam() == Kernel::lattice) trial.recipe = receiver_lattice(16, 20);
  trial.recipe.raw.kind = SampleKind::int16;
  trial.recipe.sampling.mixing_frequency = 0;
  trial.recipe.f_number = 0;
  trial.recipe.grid = Grid::from_axes({}, {}, {4e-3, 7e-3, 33});
  trial.data = noise(trial.recipe.raw, trial.frames);
  for (std::size_t i = 0; i < trial.recipe.raw.frame_samples * trial.frames; ++i) {
    store_sample(trial.recipe.raw, trial.data, i, {-32768, 32767});
  }
  EXPECT_LT(run(trial).error_db, fast_limit_db);
}

INSTANTIATE_TEST_SUITE_P(, EachKernel,
                         testing::Values(Kernel::transmits, Kernel::pairs, Kernel::lattice, Kernel::ensemble),
                         [](const auto& kernel) { return std::string(name_of(kernel.param)); });

TEST(Kernels, AgreeOnEveryKindOfWave) {
  for (const Kernel kernel : {Kernel::transmits, Kernel::ensemble}) {
    for (const bool apodization : {false, true}) {
      Trial trial{every_wave(), 2, kernel};
      trial.recipe.transmit_apodization = apodization;
      expect_agreement(trial);
    }
  }
}

TEST(Kernels, AgreeWithAFittedWindow) {
  for (const Recipe& recipe : {every_wave(), receiver_lattice(11, 9), synthetic_aperture(19)}) {
    for (const double f_number : {0.0, 0.8}) {
      Trial trial{recipe, 2};
      trial.recipe.f_number = f_number;
      fit_windows(trial.recipe.groups);
      expect_agreement(trial);
    }
  }
}

TEST(Kernels, LatticeAgreesWithSeveralApodizedTransmits) {
  Trial trial{plane_waves(3, 21), 1, Kernel::lattice};
  trial.recipe.transmit_apodization = true;
  expect_agreement(trial);
}

TEST(Kernels, EnsemblesOfAnySizeAgree) {
  for (const int frames : {1, 33, 129}) {
    Trial trial{plane_waves(1, 9), frames, Kernel::ensemble};
    trial.recipe.grid.counts = {5, 1, 7};
    EXPECT_LT(run(trial).error_db, fast_limit_db) << frames;
  }
}

// Only a GPU's plans have teams.
void expect_teams_to_agree(Trial trial) {
  trial.kernel = Kernel::ensemble;
  trial.limits.software = false;
  trial.recipe.precision = Precision::full;
  const Outcome outcome = run(trial);
  EXPECT_EQ(baked(outcome.plan, "beamform", "TEAM"), 8);
  EXPECT_LT(outcome.error_db, full_limit_db);
}

Trial volume_ensemble(Recipe recipe, int frames) {
  recipe.grid = Grid::from_axes({-2.1e-3, 1.9e-3, 11}, {-1e-3, 1.2e-3, 9}, {3.1e-3, 9e-3, 3});
  return {recipe, frames};
}

TEST(Kernels, TeamsAgreeAtEveryInterpolationAndSize) {
  for (const auto& [interpolation, frames] :
       {std::pair{Interpolation::nearest, 24}, {Interpolation::linear, 61}, {Interpolation::cubic, 27}}) {
    for (const bool few_registers : {false, true}) {
      SCOPED_TRACE(name_of(interpolation));
      Trial trial = volume_ensemble(plane_waves(2, 19), frames);
      trial.recipe.interpolation = interpolation;
      trial.limits.few_registers = few_registers;
      expect_teams_to_agree(trial);
    }
  }
}

TEST(Kernels, TeamsAgreeOnEveryWaveOnListedPointsAndSplit) {
  Trial trial = volume_ensemble(every_wave(), 25);
  trial.recipe.transmit_apodization = true;
  trial.recipe.f_number = 2;
  fit_windows(trial.recipe.groups);
  expect_teams_to_agree(trial);
  trial.recipe.grid = Grid::from_points(trial.recipe.grid.positions(), trial.recipe.grid.counts);
  trial.limits.loop_iterations = 2000;
  trial.limits.submission_terms = 20000;
  expect_teams_to_agree(trial);
}

TEST(Kernels, TeamsAgreeBehindAFilter) {
  Trial trial = volume_ensemble(plane_waves(1, 9), 32);
  trial.recipe.filter = {{}, 4, 2, 1.3e6};
  for (int tap = 0; tap < 11; ++tap) trial.recipe.filter.taps.push_back(std::polar(1.0 + tap, 0.7 * tap));
  expect_teams_to_agree(trial);
}

TEST(Kernels, CoherenceBeamformersAgreeWholeAndSplit) {
  for (const auto beamformer : {Beamformer::coherency, Beamformer::cf, Beamformer::pcf, Beamformer::dmas}) {
    SCOPED_TRACE(name_of(beamformer));
    Trial trial{plane_waves(5, 27), 2};
    trial.recipe.beamformer = beamformer;
    trial.recipe.groups[0].receivers[13].weight = -0.4;
    // Some voxels lie beyond the traces, where nothing arrives. Phases need the echoes to be there.
    trial.recipe.grid = Grid::from_axes({-2e-3, 2e-3, 9}, {}, {5e-3, 23e-3, 19});
    expect_agreement(trial);
    trial.limits.loop_iterations = 300;
    const Outcome split = run(trial);
    EXPECT_GT(split.plan.graph.bytes_of("carried sums"), sizeof(glm::vec4));
    EXPECT_LT(split.error_db, fast_limit_db);
    EXPECT_EQ(split.images[0].echo(trial.recipe.grid.voxels() - 1), std::complex<float>());
  }
}

TEST(Kernels, CoherenceBeamformersAgreeWhereAGroupsBeamsMiss) {
  Trial trial{every_wave()};
  trial.recipe.groups[1].transmits = {trial.recipe.groups[0].transmits[2]};
  trial.recipe.transmit_apodization = true;
  trial.recipe.beamformer = Beamformer::cf;
  expect_agreement(trial);
}

TEST(Kernels, CoherenceBeamformersAgreeWithSmallBlocks) {
  for (const auto beamformer : {Beamformer::coherency, Beamformer::cf, Beamformer::pcf, Beamformer::dmas}) {
    Trial trial{plane_waves(5, 27)};
    trial.recipe.beamformer = beamformer;
    trial.limits.few_registers = true;
    EXPECT_LT(run(trial).error_db, fast_limit_db) << name_of(beamformer);
  }
}

TEST(Kernels, DecodingAgreesWithSmallBlocks) {
  for (const int order : {32, 80}) {
    Trial trial{plane_waves(order, 3), 1, Kernel::transmits};
    trial.recipe.decode = Decode::hadamard;
    trial.recipe.grid.counts = {3, 1, 11};
    trial.limits.few_registers = true;
    trial.limits.software = false;  // Which asks for small blocks too.
    const Outcome outcome = run(trial);
    EXPECT_LE(baked(outcome.plan, "decode", "INNER") * baked(outcome.plan, "decode", "WIDTH"), 40) << order;
    EXPECT_LT(outcome.error_db, fast_limit_db) << order;
  }
}

// More terms than llvmpipe lets an invocation loop over.
TEST(Kernels, AgreeOnAVeryLargeAperture) {
  for (const Kernel kernel : {Kernel::transmits, Kernel::pairs, Kernel::lattice}) {
    Trial trial{kernel == Kernel::lattice ? receiver_lattice(128, 128) : synthetic_aperture(300), 1, kernel};
    const RawLayout& raw = trial.recipe.raw;
    trial.recipe.raw = RawLayout::by_event(SampleKind::int16, false, raw.events, raw.channels, 14);
    trial.recipe.sampling = {.rate = 1e5, .start_time = -1e-6};
    trial.recipe.f_number = 0;
    trial.recipe.grid = Grid::from_axes({}, {}, {10e-3, 85e-3, 16});
    EXPECT_LT(run(trial).error_db, fast_limit_db) << name_of(kernel);
  }
}

}  // namespace
}  // namespace glbeam::test
