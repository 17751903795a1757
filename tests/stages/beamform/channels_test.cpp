#include <gtest/gtest.h>

#include "core/model/error.hpp"
#include "core/stages/beamform/reference.hpp"
#include "core/stages/channels/read.hpp"
#include "tests/stages/beamform/scene.hpp"

namespace glbeam::test {
namespace {

// Its echoes lie within the traces, and its aperture grows from a few receivers to all.
Trial adaptive_trial(Beamformer beamformer, int channels = 27) {
  Trial trial{plane_waves(3, channels)};
  trial.recipe.grid = Grid::from_axes({-3.1e-3, 2.9e-3, 7}, {}, {4.1e-3, 8e-3, 11});
  trial.recipe.f_number = 0.8137;  // No receiver lies just on the rim.
  trial.recipe.beamformer = beamformer;
  trial.recipe.adaptive.depth_reach = averages_depths(beamformer) ? 2 : 0;
  return trial;
}

class EachAdaptive : public testing::TestWithParam<Beamformer> {};

TEST_P(EachAdaptive, AgreesWithItsTwin) { expect_agreement(adaptive_trial(GetParam())); }

TEST_P(EachAdaptive, AgreesAtOtherSettingsWithShuffledAndDeadChannels) {
  Trial trial = adaptive_trial(GetParam());
  trial.recipe.adaptive = {.depth_reach = 0, .subarray = 0.3, .loading = 0.2, .max_lag = 1, .gcf_cutoff = 4};
  const Outcome in_order = run(trial);
  std::vector<Receiver>& receivers = trial.recipe.groups[0].receivers;
  std::swap(receivers[3], receivers[20]);
  EXPECT_EQ(run(trial).images[0].values, in_order.images[0].values);
  receivers.erase(receivers.begin() + 9);
  expect_agreement(trial);
}

TEST_P(EachAdaptive, AgreesWithAperturesOfNoneOneAndTwoReceivers) {
  Trial trial = adaptive_trial(GetParam());
  trial.recipe.f_number = 15.3;
  expect_agreement(trial);
}

TEST_P(EachAdaptive, AgreesInTilesAndChunks) {
  Trial trial = adaptive_trial(GetParam());
  trial.recipe.grid = Grid::from_axes({-3.1e-3, 2.9e-3, 13}, {-0.5e-3, 0.5e-3, 3}, {4.1e-3, 8e-3, 17});
  trial.recipe.grid = trial.recipe.grid.transposed({0, 2, 1});
  trial.recipe.adaptive.depth_index = 1;
  trial.limits.storage_block_bytes = 40000;
  const Outcome split = run(trial);
  EXPECT_GT(split.plan.chunks, 1);
  EXPECT_GT(passes_named(split.plan, name_of(GetParam())).size(), 3U);
  EXPECT_LT(split.error_db, fast_limit_db);
}

TEST_P(EachAdaptive, AgreesOnVeryFaintAndVeryStrongSamples) {
  for (const double amplitude : {1e-25, 1e25}) {
    Trial trial = adaptive_trial(GetParam());
    trial.data = noise(trial.recipe.raw, 1, amplitude);
    EXPECT_LT(run(trial).error_db, fast_limit_db) << amplitude;
  }
}

TEST_P(EachAdaptive, GivesZerosForSilence) {
  Trial trial = adaptive_trial(GetParam());
  trial.data = noise(trial.recipe.raw, 1, 0);
  const std::vector<float> values = run(trial).images[0].values;
  EXPECT_EQ(values, std::vector<float>(values.size()));
}

TEST_P(EachAdaptive, RefusesAMatrixProbe) {
  Trial trial{receiver_lattice(11, 9)};
  trial.recipe.beamformer = GetParam();
  EXPECT_THROW(run(trial), InputError);
}

INSTANTIATE_TEST_SUITE_P(, EachAdaptive,
                         testing::Values(Beamformer::mv, Beamformer::slsc, Beamformer::loc, Beamformer::gcf),
                         [](const auto& beamformer) { return std::string(name_of(beamformer.param)); });

TEST(MinimumVariance, AgreesWithAMatrixTooLargeForSharedMemory) {
  Trial trial = adaptive_trial(Beamformer::mv, 200);
  trial.recipe.raw = RawLayout::by_event(SampleKind::float32, true, 3, 200, 400);
  trial.recipe.grid.counts = {2, 1, 3};
  trial.recipe.f_number = 0;
  trial.recipe.adaptive.subarray = 0.6;
  const Outcome outcome = run(trial);
  EXPECT_EQ(baked(outcome.plan, "mv", "SHARED_MATRIX"), 0);
  EXPECT_LT(outcome.error_db, fast_limit_db);
}

TEST(MinimumVariance, AgreesWithItsVoxelsSortedByAperture) {
  Trial trial = adaptive_trial(Beamformer::mv, 64);
  trial.recipe.grid = Grid::from_axes({-1e-3, 1e-3, 2}, {}, {2e-3, 12e-3, 9});
  trial.recipe.f_number = 0.5;
  trial.limits.software = false;
  const Outcome outcome = run(trial);
  EXPECT_EQ(passes_named(outcome.plan, "mv").size(), 3);
  EXPECT_LT(outcome.error_db, fast_limit_db);
}

// Two groups share receivers, one receiver is left out, and neither the transmits nor the grid fit at once.
TEST(DelayedChannels, AgreeWithTheReference) {
  Trial trial{plane_waves(9, 13)};
  Recipe& recipe = trial.recipe;
  recipe.precision = Precision::full;
  recipe.grid = Grid::from_axes({-3.1e-3, 2.9e-3, 19}, {}, {4.1e-3, 8e-3, 41});
  const ReceiverList receivers(recipe.groups);
  recipe.groups[0].receivers[5].weight = -0.4;
  recipe.groups[0].receivers.erase(recipe.groups[0].receivers.begin() + 2);
  recipe.groups.push_back(recipe.groups[0]);
  recipe.groups[0].transmits.resize(2);
  recipe.groups[0].receivers.resize(7);
  trial.data = noise(recipe.raw, 1);
  trial.limits.storage_block_bytes = 160000;
  trial.limits.memory_bytes = 400000;
  trial.limits.loop_iterations = 200;

  Executor executor(gpu().programs, trial.limits);
  BeamformStage stage(executor, nullptr);
  stage.configure(job_of(trial));
  std::vector<std::complex<float>> values(recipe.grid.voxels() * receivers.size(), 1);
  ASSERT_TRUE(read_channels(executor, stage, recipe, 0, receivers, values, {}));

  const reference::Traces traces = reference::front_end(recipe, trial.data);
  double error = 0;
  double energy = 0;
  auto value = values.begin();
  for (const Vec3& point : recipe.grid.positions()) {
    for (const auto& [heard, weight] : reference::delayed_channels(recipe, traces, point, receivers)) {
      error += std::norm(Complex(*value++) - weight * heard);
      energy += std::norm(weight * heard);
    }
  }
  EXPECT_LT(10 * std::log10(error / energy), full_limit_db);
}

}  // namespace
}  // namespace glbeam::test
