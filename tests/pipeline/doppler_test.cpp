// Doppler on the GPU against the float64 reference, however the work is split.
#include "core/schemes/resolve.hpp"
#include "core/stages/doppler/plan.hpp"
#include "tests/pipeline/support.hpp"

namespace glbeam::test {
namespace {

// More than one square of the Gram matrix, and no multiple of any block.
constexpr int ensemble_frames = 37;

Settings doppler_settings(Mode mode, ClutterFilter filter) {
  return {
      .doppler = {.mode = mode, .ensemble = ensemble_frames, .clutter_filter = filter, .clutter_cutoff = 3}};
}

DopplerRecipe recipe_of(ClutterFilter filter) {
  return {Mode::velocity, ensemble_frames, filter, 3, wavelength * 1000 / (4 * pi)};
}

/// The mean power inside the layer of blood over that outside.
template <class Number>
double blood_contrast_db(const Grid& grid, const std::vector<Number>& power) {
  std::array<double, 2> sums{};
  std::array<double, 2> counts{};
  for (std::size_t voxel = 0; voxel < power.size(); ++voxel) {
    const double distance = std::abs(grid.position(voxel).z - 10 * mm);
    if (distance > 0.9 * mm && distance < 2 * mm) continue;
    sums.at(distance < mm ? 1 : 0) += power[voxel];
    counts.at(distance < mm ? 1 : 0) += 1;
  }
  return 10 * std::log10(sums[1] / counts[1] / (sums[0] / counts[0]));
}

TEST(Doppler, EachModeAndFilterAgreesWithTheReference) {
  const auto source = tissue_and_blood(ensemble_frames, 30);
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, doppler_settings(Mode::power, ClutterFilter::none));
  const reference::Frames frames = reference_frames(pipeline.recipe(), *source, {0, ensemble_frames});
  for (const ClutterFilter filter : {ClutterFilter::none, ClutterFilter::polynomial, ClutterFilter::svd}) {
    SCOPED_TRACE(name_of(filter));
    const reference::Frames filtered = reference::filter_clutter(recipe_of(filter), frames);
    const std::vector<double> power = reference::doppler_power(filtered);
    pipeline.configure(source, doppler_settings(Mode::power, filter));
    EXPECT_LT(difference_db(series_of(pipeline).at(0).values, power), -70);

    pipeline.configure(source, doppler_settings(Mode::velocity, filter));
    const PipelineImage flow = pipeline.compute(0).value();
    EXPECT_LT(difference_db(flow.field("power").values.read<float>(), power), -70);
    EXPECT_LT(difference_db(download(flow.field("echo")), frames[0]), -70);
    const std::vector<float> velocity = download(flow).values;
    const std::vector<double> expected = reference::doppler_velocity(recipe_of(filter), filtered);
    const double floor = std::ranges::max(power) / 100;
    for (std::size_t voxel = 0; voxel < power.size(); ++voxel) {
      if (power[voxel] < floor) continue;
      ASSERT_NEAR(std::remainder(velocity[voxel] - expected[voxel], wavelength * 500), 0, 1e-4) << voxel;
    }

    if (filter == ClutterFilter::none) continue;
    pipeline.configure(source, doppler_settings(Mode::bmode, filter));
    const std::vector<Image> images = series_of(pipeline);
    ASSERT_EQ(images.size(), filtered.size());
    for (std::size_t frame = 0; frame < images.size(); ++frame)
      EXPECT_LT(difference_db(images[frame], filtered[frame]), -65);
  }
  const std::vector<double> values = reference::singular_values(frames);
  ASSERT_EQ(pipeline.report().find<SingularValues>()->values.size(), values.size());
  for (std::size_t index = 0; index < values.size(); ++index)
    EXPECT_NEAR(pipeline.report().find<SingularValues>()->values[index] / values[index], 1, 0.01) << index;
}

TEST(Doppler, KeepsItsContrastWithBlood60DecibelsDown) {
  const auto source = tissue_and_blood(ensemble_frames, 60);
  const Recipe recipe = resolve(source->acquisition(), {});
  const reference::Frames frames = reference_frames(recipe, *source, {0, ensemble_frames});
  EXPECT_LT(std::abs(blood_contrast_db(recipe.grid, reference::doppler_power(frames))), 3);
  for (const ClutterFilter filter : {ClutterFilter::polynomial, ClutterFilter::svd}) {
    const double expected = blood_contrast_db(
        recipe.grid, reference::doppler_power(reference::filter_clutter(recipe_of(filter), frames)));
    const double found =
        blood_contrast_db(recipe.grid, images_of(source, doppler_settings(Mode::power, filter)).at(0).values);
    RecordProperty(std::string(name_of(filter)),
                   std::to_string(found) + " dB against " + std::to_string(expected));
    EXPECT_GT(expected, 20);
    EXPECT_NEAR(found, expected, 4) << name_of(filter);
  }
}

TEST(Doppler, SlabsAndPagesChangeNothing) {
  const auto source = tissue_and_blood(ensemble_frames + 2, 30);
  DeviceLimits limits = gpu().limits();
  limits.memory_bytes = 1'100'000;
  for (const Mode mode : {Mode::power, Mode::bmode}) {
    Settings settings = doppler_settings(mode, ClutterFilter::svd);
    settings.doppler.ensemble_step = 2;
    settings.beamform.y = Axis{-mm, mm, 5};
    const Recipe recipe = resolve(source->acquisition(), settings.beamform);
    const EnsemblePlan plan =
        plan_ensemble(recipe.grid, limits, make_plan({recipe, limits}).graph.bytes(), ensemble_frames);
    ASSERT_GT(plan.slabs.size(), 1);
    ASSERT_GT(plan.pages(plan.slabs.front()), 1);

    const std::vector<Image> whole = images_of(source, settings);
    const std::vector<Image> tiled = images_of(source, settings, limits);
    ASSERT_EQ(tiled.size(), whole.size());
    for (std::size_t index = 0; index < whole.size(); ++index)
      EXPECT_LT(difference_db(tiled[index], whole[index]), -70);
  }
}

TEST(Doppler, ASeriesReadsEachFrameOnceAndEqualsSingleEnsembles) {
  const auto source = tissue_and_blood(30, 20);
  for (const int step : {3, 6, 7}) {
    SCOPED_TRACE(step);
    Settings settings{
        .doppler = {.mode = Mode::power, .ensemble = 6, .ensemble_step = step, .clutter_cutoff = 2}};
    Pipeline pipeline(gpu().programs, gpu().limits());
    pipeline.configure(source, settings);
    source->reads.clear();
    const std::vector<Image> images = series_of(pipeline);
    EXPECT_EQ(std::ranges::adjacent_find(source->reads, std::greater_equal()), source->reads.end());
    ASSERT_EQ(images.size(), 24 / step + 1);
    for (std::size_t index = 0; index < images.size(); ++index) {
      settings.source.frames = pipeline.frames_of(index);
      const Image alone = images_of(source, settings).at(0);
      EXPECT_LT(difference_db(images[index], alone), -70);
      EXPECT_LT(difference_db(download(pipeline.compute(index).value()), alone), -70);
    }
  }
}

TEST(Doppler, TheNextEnsembleIsBeamformedBeforeAnImageIsFinished) {
  const auto source = tissue_and_blood(12, 20);
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, {.doppler = {.mode = Mode::power, .ensemble = 6}});
  pipeline.compute_series(2, [&](std::size_t, const DeviceImage&) { EXPECT_EQ(source->reads.size(), 12); });
}

TEST(Doppler, MovingTheCutoffNeitherBeamformsNorCompiles) {
  const auto source = tissue_and_blood(ensemble_frames, 30);
  Settings settings = doppler_settings(Mode::power, ClutterFilter::svd);
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.executor().time_passes(true);
  pipeline.configure(source, settings);
  const Image first = download(pipeline.compute(0).value());
  pipeline.executor().take_timers();
  const std::size_t builds = gpu().programs.builds();
  for (const int cutoff : {1, 20, 3}) {
    settings.doppler.clutter_cutoff = cutoff;
    pipeline.configure(source, settings);
    EXPECT_EQ(download(pipeline.compute(0).value()).values == first.values, cutoff == 3);
    std::string passes;
    PassTimers timers = pipeline.executor().take_timers();
    for (const PassTime& time : timers.read()) passes += time.name + " ";
    EXPECT_EQ(passes, "project sums ");
  }
  EXPECT_EQ(gpu().programs.builds(), builds);

  settings.beamform.sound_speed = 1500;
  pipeline.configure(source, settings);
  EXPECT_LT(difference_db(download(pipeline.compute(0).value()), images_of(source, settings).at(0)), -100);
}

TEST(Doppler, CancellingAnywhereLeavesNothingStale) {
  const auto source = tissue_and_blood(9, 20);
  const Settings settings{.doppler = {.mode = Mode::power, .ensemble = 6, .ensemble_step = 3}};
  const std::vector<Image> expected = images_of(source, settings);
  DeviceLimits limits = gpu().limits();
  limits.submission_terms = 3000;
  Pipeline pipeline(gpu().programs, limits);
  pipeline.configure(source, settings);
  bool finished = false;
  int allowed = 0;
  for (; !finished; ++allowed) {
    EXPECT_LT(difference_db(download(pipeline.compute(0).value()), expected[0]), -70);
    finished = pipeline.compute(1, [left = allowed](double) mutable { return left-- > 0; }).has_value();
    if (allowed % 2 == 0) continue;
    EXPECT_LT(difference_db(download(pipeline.compute(1).value()), expected[1]), -70);
  }
  EXPECT_GT(allowed, 2);
}

TEST(Doppler, VelocityDoesNotDependOnTheUnitOfTheSamples) {
  const Settings settings{.doppler = {.mode = Mode::velocity, .clutter_cutoff = 2}};
  const Image expected = images_of(tissue_and_blood(6, 20), settings).at(0);
  for (const double scale : {0x1p-80, 0x1p80}) {
    Pipeline pipeline(gpu().programs, gpu().limits());
    pipeline.configure(tissue_and_blood(6, 20, scale), settings);
    EXPECT_LT(difference_db(series_of(pipeline).at(0), expected), -80);
    EXPECT_EQ(pipeline.report().warnings.size(), 1);
  }
  const Image silence = images_of(tissue_and_blood(6, 20, 0), settings).at(0);
  for (const float velocity : silence.values) ASSERT_EQ(velocity, 0);
}

TEST(Doppler, TheLongestEnsembleKeepsWithinTheLoopLimit) {
  const Experiment experiment = plane_wave_rig(2, 1, 0);
  std::vector<std::byte> bytes(max_ensemble * experiment.acquisition.raw.frame_bytes());
  const auto samples = std::span(reinterpret_cast<float*>(bytes.data()), bytes.size() / sizeof(float));
  std::ranges::generate(samples, [state = 1U]() mutable {
    return static_cast<float>((state = state * 1664525 + 1013904223) >> 16);
  });
  const auto source = std::make_shared<MemorySource>(experiment.acquisition, std::move(bytes));
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, {.doppler = {Mode::power, max_ensemble, {}, ClutterFilter::polynomial, 470}},
                     Grid::from_axes({}, {}, {8 * mm, 9 * mm, 3}));
  const reference::Frames filtered =
      reference::filter_clutter({Mode::power, max_ensemble, ClutterFilter::polynomial, 470},
                                reference_frames(pipeline.recipe(), *source, {0, max_ensemble}));
  EXPECT_LT(difference_db(series_of(pipeline).at(0).values, reference::doppler_power(filtered)), -70);
}

}  // namespace
}  // namespace glbeam::test
