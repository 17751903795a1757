// What the front end does for each frame and each trace apart: scales, faults, matrices, phases and mutes.
#include <gtest/gtest.h>

#include "core/schemes/filter_design.hpp"
#include "tests/stages/beamform/scene.hpp"

namespace glbeam::test {
namespace {

Trial suited_to(Kernel kernel) {
  if (kernel == Kernel::pairs) return {synthetic_aperture(11), 3, kernel};
  return {kernel == Kernel::lattice ? receiver_lattice(9, 4) : plane_waves(5, 11), 3, kernel};
}

class EveryKernel : public testing::TestWithParam<Kernel> {};

TEST_P(EveryKernel, ScalesEachFrameByItself) {
  Trial trial = suited_to(GetParam());
  const RawLayout& raw = trial.recipe.raw;
  for (const double amplitude : {1e-9, 1e12, 0.0}) {
    const std::vector<std::byte> frame = noise(raw, 1, amplitude);
    trial.data.insert(trial.data.end(), frame.begin(), frame.end());
  }
  const Outcome outcome = run(trial);
  ASSERT_EQ(outcome.plan.frames, 3);
  double error = 0;
  double energy = 0;
  for (std::size_t i = 0; i < outcome.images[0].values.size(); ++i) {
    error += std::pow(outcome.images[0].values[i] * 1e21 - outcome.images[1].values[i], 2);
    energy += std::pow(double{outcome.images[1].values[i]}, 2);
  }
  EXPECT_LT(outcome.error_db, fast_limit_db);
  EXPECT_LT(10 * std::log10(error / energy), fast_limit_db + 3);  // Two independent errors
  EXPECT_EQ(outcome.faults, (std::vector{0U, 0U, fault_bit(Fault::blank) | fault_bit(Fault::faint)}));
}

TEST_P(EveryKernel, TurnsAndMutesEachTrace) {
  Trial trial = suited_to(GetParam());
  trial.recipe.mute = {6.1e-6, 0.4e-6};
  for (Transmit& transmit : trial.recipe.groups[0].transmits) transmit.phase = 0.13 + 0.29 * transmit.event;
  expect_agreement(trial);
}

INSTANTIATE_TEST_SUITE_P(, EveryKernel,
                         testing::Values(Kernel::transmits, Kernel::pairs, Kernel::lattice, Kernel::ensemble),
                         [](const auto& each) { return std::string(name_of(each.param)); });

TEST(Mute, FollowsTheFilter) {
  Trial trial{plane_waves(2, 3)};
  Recipe& recipe = trial.recipe;
  recipe.raw = RawLayout::by_event(SampleKind::int16, false, 2, 3, 300);
  recipe.sampling = {20e6, 4.03e-6};
  recipe.filter = kaiser_filter({recipe.sampling, false, 5e6, 2}, {2e6, 5.65, 37});
  recipe.mute = {8e-6, 0.2e-6};
  expect_agreement(trial);
}

Trial matrix_coded(int events, int decoded, SampleKind kind, Contrast contrast) {
  Trial trial{plane_waves(decoded, 11), 2};
  Recipe& recipe = trial.recipe;
  recipe.raw.contrast = contrast;
  const int samples = recipe.raw.samples;
  recipe.raw = RawLayout::by_channel(kind, true, 11, events, samples * recipe.raw.firings_per_event());
  recipe.raw.samples = samples;
  recipe.raw.contrast = contrast;
  recipe.decode = Decode::matrix;
  recipe.decode_matrix.resize(decoded);
  for (int i = 0; i < decoded * events; ++i)
    recipe.decode_matrix[i / events].push_back(300 * std::sin(i * i + 1));
  recipe.grid.counts = {5, 1, 11};
  return trial;
}

TEST(DecodeMatrix, TakesAnyCountsAndEveryKindOfData) {
  expect_agreement(matrix_coded(7, 19, SampleKind::int16, Contrast::none));
  expect_agreement(matrix_coded(21, 5, SampleKind::float16, Contrast::a2));
  expect_agreement(matrix_coded(1, 1, SampleKind::float32, Contrast::a1s2));
}

TEST(DecodeMatrix, IsSplitWithinTheLimits) {
  Trial trial = matrix_coded(7, 35, SampleKind::float32, Contrast::none);
  trial.limits.submission_terms = 2000;
  trial.limits.storage_block_bytes = 100000;
  const Outcome outcome = run(trial);
  EXPECT_GT(outcome.plan.chunks, 1);
  EXPECT_GT(std::ssize(passes_named(outcome.plan, "decode")), outcome.plan.chunks);
  EXPECT_LT(outcome.error_db, fast_limit_db);
}

TEST(FrameChecks, NameOnlyTheFrameThatIsSwampedWhenItsChannelsAreSplit) {
  Trial trial{plane_waves(5, 11), 3};
  trial.limits.storage_block_bytes = 30000;
  trial.data = noise(trial.recipe.raw, 3);
  store_sample(trial.recipe.raw, trial.data, 2 * trial.recipe.raw.frame_samples - 1, 1e7);
  const Outcome outcome = run(trial);
  EXPECT_GT(outcome.plan.chunks, 1);
  EXPECT_EQ(outcome.faults, (std::vector{0U, fault_bit(Fault::swamped), 0U}));
}

}  // namespace
}  // namespace glbeam::test
