// The device's limits change how the work is cut, and not the image.
#include <gmock/gmock.h>

#include "core/schemes/waves.hpp"
#include "tests/stages/factorized/scene.hpp"

namespace glbeam::test {
namespace {

using testing::HasSubstr;

constexpr double rounding_db = -100;

Recipe exact_recipe(Geometry geometry) {
  Recipe recipe = drawn_recipe(geometry, 1);
  recipe.precision = Precision::full;
  return recipe;
}

std::size_t passes_named(const Plan& plan, std::string_view name) {
  return std::ranges::count_if(plan.graph.steps, [&](const Step& step) {
    return std::holds_alternative<Pass>(step) && std::get<Pass>(step).name == name;
  });
}

class Splitting : public testing::TestWithParam<Geometry> {};

TEST_P(Splitting, ByMemorySubmissionsOrRegionKeepsTheImage) {
  const Recipe recipe = exact_recipe(GetParam());
  const std::vector<std::byte> frame = band_noise(recipe);
  Summing roomy;
  roomy.limits.submission_terms = 1'000'000'000;
  const Summed whole = sum(recipe, frame, roomy);
  const Graph& graph = whole.plan.graph;

  Summing tight = roomy;
  const std::size_t scratch = graph.bytes_of("windows") + graph.bytes_of("more windows") +
                              graph.bytes_of("last windows") + graph.bytes_of("delays of boxes");
  tight.limits.memory_bytes = graph.bytes() - scratch / 4;
  const Summed parts = sum(recipe, frame, tight);
  ASSERT_EQ(parts.plan.chunks, 1);
  EXPECT_GT(passes_named(parts.plan, "beamform"), passes_named(whole.plan, "beamform"));
  EXPECT_LE(parts.plan.graph.bytes(), tight.limits.memory_bytes);
  EXPECT_LT(difference_db(parts.images.at(0), whole.images.at(0)), rounding_db);

  Summing brief;
  brief.limits.submission_terms = 100'000;
  brief.limits.loop_iterations = 600;
  const Summed pieces = sum(recipe, frame, brief);
  EXPECT_GT(passes_named(pieces.plan, "merge"), 4 * passes_named(whole.plan, "merge"));
  EXPECT_LT(difference_db(pieces.images.at(0), whole.images.at(0)), rounding_db);

  const VoxelBox all = recipe.grid.box();
  const VoxelBox region{all.counts / 5, all.counts * 2 / 3 + glm::ivec3(0, 1, 0)};
  Image expected;
  for (std::size_t voxel = 0; voxel < region.voxels(); ++voxel) {
    const std::complex<float> value = whole.images.at(0).echo(all.voxel(region.index(voxel)));
    expected.values.insert(expected.values.end(), {value.real(), value.imag()});
  }
  EXPECT_LT(difference_db(sum(recipe, frame, {.region = region}).images.at(0), expected), rounding_db);
}

TEST_P(Splitting, AFrameIsTheSameAloneAndInABatch) {
  const Recipe recipe = exact_recipe(GetParam());
  const std::vector<std::byte> frames = band_noise(recipe, 9);
  const Image alone =
      sum(recipe, {frames.end() - static_cast<std::ptrdiff_t>(recipe.raw.frame_bytes()), frames.end()})
          .images.at(0);
  const Summed batch = sum(recipe, frames);
  EXPECT_LT(difference_db(batch.images.at(8), alone), rounding_db);

  Summing tight;
  tight.limits.memory_bytes = batch.plan.graph.bytes() - batch.plan.graph.bytes_of("last windows") / 2;
  const Summed parts = sum(recipe, frames, tight);
  for (std::size_t frame = 0; frame < 9; ++frame)
    EXPECT_LT(difference_db(parts.images.at(frame), batch.images.at(frame)), rounding_db);
}

TEST_P(Splitting, IntoChunksOfChannelsKeepsTheAccuracy) {
  const Recipe recipe = exact_recipe(GetParam());
  const std::vector<std::byte> frame = band_noise(recipe);
  Summing narrow;
  narrow.limits.storage_block_bytes = recipe.raw.frame_bytes() * 2 / 3;
  const Summed chunks = sum(recipe, frame, narrow);
  EXPECT_GT(chunks.plan.chunks, 1);
  EXPECT_LT(errors_of(chunks.images.at(0), recipe, frame).whole_db, -33);
}

INSTANTIATE_TEST_SUITE_P(Factorized, Splitting,
                         testing::Values(Geometry::full_matrix, Geometry::hercules,
                                         Geometry::row_column_planes),
                         testing::PrintToStringParamName());

TEST(Factorized, AnImageMayBeLargerThanAStorageBlock) {
  Recipe recipe = exact_recipe(Geometry::plane_waves);
  recipe.grid.counts = {701, 1, 803};
  recipe.groups[0].transmits.resize(9);
  recipe.raw = RawLayout::by_event(SampleKind::float32, true, 9, recipe.raw.channels, recipe.raw.samples);
  const std::vector<std::byte> frame = band_noise(recipe);
  Summing narrow;
  narrow.limits.storage_block_bytes = recipe.grid.voxels() * sizeof(glm::vec2) * 2 / 3;
  const Summed parts = sum(recipe, frame, narrow);
  ASSERT_EQ(parts.plan.chunks, 1);
  EXPECT_LT(difference_db(parts.images.at(0), sum(recipe, frame).images.at(0)), rounding_db);
}

TEST(Factorized, AnImageMayTakeNearlyAllOfTheMemory) {
  Recipe recipe = exact_recipe(Geometry::plane_waves);
  recipe.grid.counts = {2000, 1, 2000};
  DeviceLimits tight = gpu().limits();
  tight.memory_bytes = make_plan({recipe, tight}).graph.bytes();
  Factorization factorization(recipe);
  const Plan plan = make_plan(
      {.recipe = recipe, .limits = tight, .factorization = &factorization, .region = recipe.grid.box()});
  EXPECT_LE(plan.graph.bytes(), tight.memory_bytes);
  EXPECT_EQ(plan.chunks, 1);
}

TEST(Factorized, TheLongestMergeWithTheMostTapsStaysWithinTheLimitOnLoops) {
  Recipe recipe = exact_recipe(Geometry::plane_waves);
  const Probe probe = linear_probe(384, 0.1 * 1540 / recipe.pulse.center_frequency);
  recipe.groups = probe_groups(probe, {plane_wave(probe, steering(0), 1 * mm)});
  recipe.raw = RawLayout::by_event(SampleKind::float32, true, 1, 384, recipe.raw.samples);
  const std::vector<std::byte> frame = band_noise(recipe);
  recipe.pulse.bandwidth = 0.6 * recipe.sampling.rate;
  ASSERT_EQ(Factorization(recipe).shape().merge_taps, 17);
  EXPECT_LT(errors_of(sum(recipe, frame).images.at(0), recipe, frame).whole_db, -33);
}

TEST(Factorized, TheSoundSpeedAndFNumberCompileNothing) {
  const auto shaders_of = [](const Recipe& recipe) {
    Factorization factorization(recipe);
    const Plan plan = make_plan({.recipe = recipe,
                                 .limits = gpu().limits(),
                                 .factorization = &factorization,
                                 .region = recipe.grid.box()});
    std::map<std::string, ShaderVariant> shaders;
    for (const Pass& pass : plan.graph.distinct_passes()) shaders.emplace(pass.name, pass.shader);
    return shaders;
  };
  const Recipe recipe = drawn_recipe(Geometry::hercules, 1);
  Recipe dragged = recipe;
  dragged.sound_speed = 1420;
  dragged.f_number = 1.7;
  EXPECT_TRUE(shaders_of(recipe) == shaders_of(dragged));
}

TEST(SumChoice, LongDirectWorkGetsANoteIfTheFactorizedSumIsFarFaster) {
  Recipe recipe = drawn_recipe(Geometry::hercules, 1);
  const std::vector<std::byte> frame = band_noise(recipe);
  Summing how{Algorithm::direct};
  EXPECT_THAT(sum(recipe, frame, how).report.notes, testing::IsEmpty());
  how.limits.submission_terms = 100'000;
  EXPECT_THAT(sum(recipe, frame, how).report.notes, testing::ElementsAre(HasSubstr("times as fast")));
  recipe.window = Window::uniform;
  EXPECT_THAT(sum(recipe, frame, how).report.notes, testing::IsEmpty());
}

std::string refusal_of(const Recipe& recipe) try {
  SumChooser chooser;
  EXPECT_EQ(chooser.choose(recipe, Algorithm::auto_, {}), nullptr);
  chooser.choose(recipe, Algorithm::factorized, {});
  return "";
} catch (const InputError& error) {
  return error.what();
}

TEST(SumChoice, WhereNothingCanBeMergedItSaysWhy) {
  Recipe recipe = drawn_recipe(Geometry::hercules, 1);
  recipe.grid.counts = {160, 160, 160};
  EXPECT_NE(SumChooser().choose(recipe, Algorithm::auto_, {}), nullptr);
  EXPECT_EQ(SumChooser().choose(recipe, Algorithm::direct, {}), nullptr);
  recipe.beamformer = Beamformer::cf;
  EXPECT_THAT(refusal_of(recipe), HasSubstr("the cf beamformer"));
  recipe.beamformer = Beamformer::das;
  recipe.window = Window::uniform;
  EXPECT_THAT(refusal_of(recipe), HasSubstr("hann or tukey"));
  recipe.window = Window::hann;
  recipe.grid.counts = {4, 4, 4};
  for (Vec3& edge : recipe.grid.edges) edge *= 8.0;
  EXPECT_THAT(refusal_of(recipe), HasSubstr("too far apart"));
  recipe.raw.samples = 70000;
  EXPECT_THAT(refusal_of(recipe), HasSubstr("more than 65000 samples"));
  recipe.groups.resize(5, recipe.groups[0]);
  EXPECT_THAT(refusal_of(recipe), HasSubstr("from event to event"));
}

}  // namespace
}  // namespace glbeam::test
