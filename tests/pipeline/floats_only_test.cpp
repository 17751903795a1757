// The passes that other devices do with doubles, as they run where doubles are emulated.
#include "core/schemes/resolve.hpp"
#include "core/stages/autofocus/sharpness.hpp"
#include "core/stages/doppler/passes.hpp"
#include "generated/doppler.hpp"
#include "tests/pipeline/support.hpp"

namespace glbeam::test {
namespace {

constexpr int floats_only_frames = 37;

DeviceLimits with_emulated_doubles(bool emulated = true) {
  DeviceLimits limits = gpu().limits();
  limits.emulated_doubles = emulated;
  limits.submission_terms = 15'000;  // Several pages.
  return limits;
}

TEST(FloatsOnly, PowerAgreesWithTheReferenceWithBloodFarUnderTissue) {
  const Settings settings{
      .doppler = {.mode = Mode::power, .clutter_filter = ClutterFilter::svd, .clutter_cutoff = 3}};
  for (const auto& [blood_db, limit_db] : {std::pair(30, -70), std::pair(60, -40)}) {
    const auto source = tissue_and_blood(floats_only_frames, blood_db);
    const Recipe recipe = resolve(source->acquisition(), {});
    const std::vector<double> expected = reference::doppler_power(
        reference::filter_clutter({Mode::power, floats_only_frames, ClutterFilter::svd, 3},
                                  reference_frames(recipe, *source, {0, floats_only_frames})));
    const std::vector<float> found = images_of(source, settings, with_emulated_doubles()).at(0).values;
    RecordProperty("error_" + std::to_string(blood_db), std::to_string(difference_db(found, expected)));
    RecordProperty("contrast_" + std::to_string(blood_db),
                   std::to_string(layer_contrast_db(recipe.grid, found)) + " against " +
                       std::to_string(layer_contrast_db(recipe.grid, expected)));
    EXPECT_LT(difference_db(found, expected), limit_db) << blood_db;
    EXPECT_GT(layer_contrast_db(recipe.grid, expected), 20);
    EXPECT_NEAR(layer_contrast_db(recipe.grid, found), layer_contrast_db(recipe.grid, expected), 1);
  }
}

// The echoes fade with depth, so the pages differ in scale; their squares lie beyond a float either way.
TEST(FloatsOnly, TheGramMatrixEqualsThatOfDoublesAtAnyScale) {
  for (const double scale : {0x1p-80, 1.0, 0x1p80}) {
    const auto source = tissue_and_blood(5, 20, scale);
    const Recipe recipe =
        resolve(source->acquisition(), {.z = Axis{1 * mm, 20 * mm, 1500}, .precision = Precision::full});
    const auto gram_of = [&](bool emulated) {
      Executor executor(gpu().programs, with_emulated_doubles(emulated));
      BeamformStage frames(executor, nullptr);
      frames.configure({.source = source, .recipe = recipe});
      Ensemble ensemble(executor, frames,
                        plan_ensemble(recipe.grid, executor.limits(), frames.least_bytes(), 5));
      EXPECT_GT(ensemble.plan().pages(recipe.grid.box()), 5);
      EXPECT_GT(ensemble.plan().page_voxels, 5 * ensemble.plan().run_voxels);
      executor.run({Clear{gram_matrix}});
      ensemble.run_on_pages(0, &PageSteps::add_to_gram, {});
      return read_gram(executor);
    };
    const std::vector<Complex> expected = gram_of(false);
    const std::vector<Complex> found = gram_of(true);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t entry = 0; entry < found.size(); ++entry)
      EXPECT_LT(std::abs(found[entry] - expected[entry]), 1e-11 * expected[0].real())
          << scale << " " << entry;
  }
}

TEST(FloatsOnly, PowerIsRightWhereTheSquareOfTheScaleIsBeyondAFloat) {
  const Settings settings{.doppler = {.mode = Mode::power, .clutter_cutoff = 3}};
  const auto source = tissue_and_blood(6, 60, 0x1p60);
  const Image expected = images_of(source, settings, with_emulated_doubles(false)).at(0);
  EXPECT_LT(difference_db(images_of(source, settings, with_emulated_doubles()).at(0), expected), -80);
}

double floats_only_sharpness(const std::vector<glm::vec2>& voxels) {
  Executor executor(gpu().programs, with_emulated_doubles());
  Graph graph;
  graph.append("voxels", voxels);
  BufferSet buffers(executor);
  buffers.assign(graph.buffers);
  const int count = static_cast<int>(voxels.size());
  return count * measure_sharpness(executor, {{Grid{.counts = {count, 1, 1}}}, {"voxels"}});
}

TEST(FloatsOnly, SharpnessHasTheRangeOfADouble) {
  for (const float scale : {0x1p-120F, 1.0F, 0x1p125F}) {
    const double found =
        floats_only_sharpness({{3 * scale, -4 * scale}, {0, 0}, {-0.1F * scale, 0}, {0, scale}});
    EXPECT_NEAR(found / std::pow(static_cast<double>(scale), 4), 626.0001, 1e-4) << scale;
  }
  EXPECT_EQ(floats_only_sharpness({{0, 0}}), 0);
  EXPECT_TRUE(std::isinf(floats_only_sharpness({{1, 1}, {INFINITY, 0}})));
  EXPECT_TRUE(std::isnan(floats_only_sharpness({{1, 1}, {NAN, 0}})));
}

}  // namespace
}  // namespace glbeam::test
