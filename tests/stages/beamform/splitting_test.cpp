#include <gmock/gmock.h>

#include <random>

#include "core/model/error.hpp"
#include "core/model/memory_source.hpp"
#include "core/stages/front_end/trace_format.hpp"
#include "tests/stages/beamform/scene.hpp"

namespace glbeam::test {
namespace {

void expect_within_limits(const Plan& plan, const DeviceLimits& limits) {
  EXPECT_LE(plan.graph.bytes(), limits.memory_bytes);
  for (const Step& step : plan.graph.steps) {
    const Pass* pass = std::get_if<Pass>(&step);
    if (pass == nullptr) continue;
    ASSERT_LE(pass->shader.shared_bytes, limits.shared_bytes);
    for (const auto& [point, range] : pass->buffers)
      ASSERT_LE(range.bytes.value_or(plan.graph.bytes_of(range.buffer)), limits.storage_block_bytes)
          << range.buffer;
    if (pass->name == "beamform" && pass->groups.x > 1) {
      ASSERT_LE(pass->cost, limits.submission_terms);
    }
  }
}

Trial random_trial(int seed) {
  std::mt19937 random(seed);
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  const int order = std::array{2, 4, 12, 20}.at(below(4));
  Trial trial{std::array{plane_waves(order, 1 + below(40)), synthetic_aperture(order),
                         receiver_lattice(2 + below(20), order)}
                  .at(below(3)),
              1 + below(2) * below(7)};
  Recipe& recipe = trial.recipe;
  const auto kind = static_cast<SampleKind>(below(3));
  const bool complex = below(2) == 0;
  recipe.raw = below(2) == 0 ? RawLayout::by_event(kind, complex, order, recipe.raw.channels, 101)
                             : RawLayout::by_channel(kind, complex, recipe.raw.channels, order, 101);
  recipe.decode = static_cast<Decode>(below(2));
  recipe.precision = static_cast<Precision>(below(2));
  recipe.beamformer = below(4) == 0 ? Beamformer::cf : Beamformer::das;
  recipe.grid = Grid::from_axes({-3e-3, 2e-3, 1 + below(24)}, {-1e-3, 1e-3, 1 + below(2) * below(5)},
                                {5e-3, 12e-3, 1 + below(20)});
  trial.limits.storage_block_bytes = 280'000 << below(3);
  trial.limits.memory_bytes = 1'200'000 << below(3);
  trial.limits.loop_iterations = 1000 << below(6);
  trial.limits.submission_terms = 10'000 << below(8);
  return trial;
}

class AnyWork : public testing::TestWithParam<int> {};

TEST_P(AnyWork, IsPlannedWithinTheLimitsAndAgrees) {
  const Trial trial = random_trial(GetParam());
  const Outcome outcome = run(trial);
  expect_within_limits(outcome.plan, trial.limits);
  EXPECT_LT(outcome.error_db, trial.recipe.precision == Precision::fast ? fast_limit_db : full_limit_db);
}

INSTANTIATE_TEST_SUITE_P(Seed, AnyWork, testing::Range(0, 24));

TEST(Splitting, AFrameLargerThanAStorageBlockIsGathered) {
  for (const bool by_event : {false, true}) {
    Trial trial{plane_waves(4, 61)};
    if (!by_event) trial.recipe.raw = RawLayout::by_channel(SampleKind::float32, true, 61, 4, 101);
    trial.recipe.decode = Decode::hadamard;
    trial.limits.storage_block_bytes = 60'000;
    const Outcome outcome = run(trial);
    EXPECT_GT(outcome.plan.graph.bytes_of("gathered channels"), 0U);
    expect_within_limits(outcome.plan, trial.limits);
    EXPECT_LT(outcome.error_db, fast_limit_db);
  }
}

TEST(Splitting, AnImageLargerThanAStorageBlockHasTheSameBytes) {
  Trial trial{plane_waves(2, 5)};
  trial.recipe.grid = Grid::from_axes({-3e-3, 2e-3, 37}, {-1e-3, 1e-3, 19}, {5e-3, 12e-3, 23});
  const Outcome whole = run(trial);
  trial.limits.storage_block_bytes = 30'000;
  const Outcome tiled = run(trial);
  expect_within_limits(tiled.plan, trial.limits);
  EXPECT_LT(whole.error_db, fast_limit_db);
  EXPECT_EQ(tiled.images[0].values, whole.images[0].values);
}

TEST(Splitting, WorkThatCannotFitIsRefusedByName) {
  DeviceLimits limits;
  limits.memory_bytes = 100 << 20;
  Recipe recipe = plane_waves(2, 5);
  recipe.grid.counts = {500, 500, 500};
  EXPECT_THAT(
      [&] {
        make_plan({recipe, limits});
      },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("100 MiB of GPU memory")));
}

// 2^33 terms a frame, and more bytes in all than an index holds.
TEST(Splitting, AHugeJobIsPlannedInParts) {
  Recipe recipe = synthetic_aperture(256);
  recipe.raw = RawLayout::by_channel(SampleKind::int16, false, 256, 256, 8192);
  recipe.grid.counts = {512, 1, 256};
  DeviceLimits limits{.storage_block_bytes = 0x7fffffff, .memory_bytes = std::size_t{60} << 30};
  const Plan plan = make_plan({recipe, limits, 200});
  EXPECT_EQ(plan.frames, 1);
  EXPECT_GT(plan.chunks, 1);
  expect_within_limits(plan, limits);
}

// GPUs slow down tenfold when a dispatch reads all over a gigabyte.
TEST(Splitting, LongTracesAreTakenInPartsOfAQuarterGigabyte) {
  for (auto [recipe, frames] : {std::pair{plane_waves(75, 128), 1},
                                {synthetic_aperture(128), 1},
                                {receiver_lattice(128, 128), 1},
                                {plane_waves(11, 128), 8}}) {
    recipe.raw = RawLayout::by_event(SampleKind::int16, true, recipe.raw.events, recipe.raw.channels, 12000);
    const Plan plan = make_plan({recipe,
                                 {.storage_block_bytes = 0x7fffffff,
                                  .memory_bytes = std::size_t{60} << 30,
                                  .loop_iterations = 1 << 30},
                                 frames});
    ASSERT_GT(plan.graph.bytes_of("packed traces"), 800U << 20);
    const std::vector<PartialSum>& sums = plan.sums;
    const std::size_t row_bytes = TraceFormat(recipe).trace_bytes() * sums[0].shader.interleave;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const int end = i + 1 < sums.size() ? sums[i + 1].uniforms.first_row : sums[i].uniforms.batch_rows;
      EXPECT_LE((end - sums[i].uniforms.first_row) * row_bytes, 256U << 20) << name_of(sums[i].shader.kernel);
    }
  }
}

TEST(Planner, PicksTheKernelFromTheShapeOfTheWork) {
  const auto kernel = [](const Recipe& recipe, int frames) {
    return make_plan({recipe, {.storage_block_bytes = 1 << 30}, frames}).sums[0].shader.kernel;
  };
  EXPECT_EQ(kernel(plane_waves(75, 128), 1), Kernel::transmits);
  EXPECT_EQ(kernel(synthetic_aperture(128), 1), Kernel::pairs);
  EXPECT_EQ(kernel(receiver_lattice(32, 32), 1), Kernel::lattice);
  EXPECT_EQ(kernel(plane_waves(1, 128), 32), Kernel::ensemble);
}

TEST(Planner, LeavesTheEnsembleKernelWhereItWouldNotFillTheGpu) {
  const auto kernel = [](int side) {
    Recipe recipe = plane_waves(11, 128);
    recipe.grid.counts = {side, 1, side};
    const DeviceLimits limits{.storage_block_bytes = 1 << 30, .running_invocations = 1 << 16};
    return make_plan({recipe, limits, 16}).sums[0].shader.kernel;
  };
  EXPECT_EQ(kernel(128), Kernel::transmits);
  EXPECT_EQ(kernel(512), Kernel::ensemble);
}

TEST(BeamformStage, DraggingASettingDoesNotCompileAndProgressCanCancel) {
  const Recipe first = synthetic_aperture(19);
  Job job = job_of({.recipe = first, .data = noise(first.raw, 1)});
  DeviceLimits limits = gpu().limits();
  limits.submission_terms = 10'000;
  Executor executor(gpu().programs, limits);
  BeamformStage stage(executor, nullptr);
  const auto beamform = [&](const Progress& progress) {
    stage.configure(job);
    return stage.run(
        {job.recipe.grid.box(), 0, 1, limits.memory_bytes}, [](const Batch&) { return true; }, progress);
  };
  int calls = 0;
  EXPECT_FALSE(beamform([&](double) { return ++calls < 2; }));
  EXPECT_EQ(calls, 2);
  std::vector<double> parts;
  EXPECT_TRUE(beamform([&](double done) { return parts.push_back(done), true; }));
  EXPECT_TRUE(std::is_sorted(parts.begin(), parts.end()) && parts.front() > 0 && parts.back() < 1);

  const std::size_t builds = gpu().programs.builds();
  job.recipe.sound_speed = 1480;
  job.recipe.f_number = 2;
  job.recipe.grid = Grid::from_axes({-1e-3, 1e-3, 40}, {}, {4e-3, 9e-3, 33});
  beamform({});
  EXPECT_EQ(gpu().programs.builds(), builds);
  EXPECT_EQ(download({stage.shape(), executor.view(beamformed_images.part(0, stage.shape().bytes()))}).values,
            run({job.recipe}).images[0].values);
}

}  // namespace
}  // namespace glbeam::test
