// The coherence beamformers and autofocus.
#include <fmt/core.h>

#include <random>

#include "core/schemes/resolve.hpp"
#include "core/simulate/scanner.hpp"
#include "tests/pipeline/support.hpp"

namespace glbeam::test {
namespace {

std::shared_ptr<MemorySource> recording_of(Experiment experiment,
                                           const std::vector<simulate::Scatterer>& scatterers,
                                           double true_speed = speed) {
  experiment.rig.sound_speed = true_speed;
  experiment.rig.directional = true;
  return std::make_shared<MemorySource>(experiment.acquisition,
                                        simulate::Scanner(experiment.rig).record(scatterers));
}

struct LateralProfile {
  Vec3 peak{0};
  double width = 0;
  double side_lobes_db = 0;  ///< The highest level more than 1 mm to the side.
};

LateralProfile lateral_profile(const Image& image) {
  const Grid& grid = image.shape.grid;
  std::vector<double> levels(grid.voxels());
  for (std::size_t voxel = 0; voxel < levels.size(); ++voxel) levels[voxel] = std::abs(image.echo(voxel));
  const auto top = std::ranges::max_element(levels);
  LateralProfile profile{grid.position(top - levels.begin()), 0, -HUGE_VAL};
  for (std::size_t voxel = 0; voxel < levels.size(); ++voxel) {
    const Vec3 offset = grid.position(voxel) - profile.peak;
    if (offset.z == 0 && levels[voxel] > *top / 2) profile.width += grid.step(0).x;
    if (std::abs(offset.x) > mm)
      profile.side_lobes_db = std::max(profile.side_lobes_db, decibels(levels[voxel] / *top));
  }
  return profile;
}

TEST(Beamformers, SharpenAPointWithoutMovingItAndGiveZeroWhereNothingArrives) {
  const Vec3 target(0.7 * mm, 0, 15 * mm);
  const auto source = recording_of(plane_wave_rig(64, 5, 8), {{target}});
  Settings settings{.beamform = {.x = Axis{-2 * mm, 3 * mm, 501},
                                 .z = Axis{14.6 * mm, 15.4 * mm, 17},
                                 .precision = Precision::full}};
  const LateralProfile plain = lateral_profile(images_of(source, settings).at(0));
  for (const Beamformer beamformer : {Beamformer::cf, Beamformer::pcf, Beamformer::dmas}) {
    SCOPED_TRACE(name_of(beamformer));
    settings.beamform.beamformer = beamformer;
    const LateralProfile profile = lateral_profile(images_of(source, settings).at(0));
    RecordProperty(std::string(name_of(beamformer)),
                   fmt::format("{:.2f} mm and {:.1f} dB against {:.2f} mm and {:.1f} dB", profile.width / mm,
                               profile.side_lobes_db, plain.width / mm, plain.side_lobes_db));
    EXPECT_LT(glm::distance(profile.peak, target), wavelength / 10);
    EXPECT_LT(profile.width, 0.9 * plain.width);
    EXPECT_LT(profile.side_lobes_db, plain.side_lobes_db - 6);

    // Before the echo the samples are zero, and after the traces there are none.
    Settings elsewhere = settings;
    elsewhere.beamform.z = Axis{2 * mm, 60 * mm, 2};
    const Image empty = images_of(source, elsewhere).at(0);
    for (const float value : empty.values) ASSERT_EQ(value, 0);
  }
}

const BeamformSettings focus_region{.x = Axis{-4 * mm, 4 * mm, 41}, .z = Axis{12 * mm, 22 * mm, 51}};

FocusCurve focus_of(const std::shared_ptr<Source>& source, const BeamformSettings& settings = focus_region) {
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, {.beamform = settings, .autofocus = true});
  pipeline.prepare();
  const Report report = pipeline.report();
  const FocusCurve& curve = *report.find<FocusCurve>();
  EXPECT_EQ(pipeline.recipe().sound_speed, curve.optimum.value_or(speed));
  EXPECT_EQ(report.notes.empty(), curve.optimum && !curve.is_broad);
  return curve;
}

std::vector<simulate::Scatterer> focus_points() {
  return {{{-2 * mm, 0, 14 * mm}}, {{0.3 * mm, 0, 17 * mm}}, {{2.5 * mm, 0, 20 * mm}}};
}

std::vector<simulate::Scatterer> focus_speckle(unsigned seed = 1) {
  return speckle({-7 * mm, 0, 9 * mm}, {7 * mm, 0, 25 * mm}, 6000, seed);
}

TEST(Autofocus, FindsTheSpeedFromPointsAndFromSpeckle) {
  for (const double truth : {1450, 1600}) {
    const auto found = [&](const char* name, int angles, const std::vector<simulate::Scatterer>& scatterers) {
      const double optimum =
          focus_of(recording_of(plane_wave_rig(64, angles, 12), scatterers, truth)).optimum.value_or(0);
      RecordProperty(fmt::format("{}_{}", name, truth), std::to_string(optimum));
      return optimum;
    };
    EXPECT_NEAR(found("one_wave", 1, focus_points()), truth, 10);
    EXPECT_NEAR(found("points", 7, focus_points()), truth, 10);
    EXPECT_NEAR(found("speckle", 7, focus_speckle()), truth, 10);
  }
}

TEST(Autofocus, SaysWhenThereIsNoClearOptimum) {
  const Experiment rig = plane_wave_rig(64, 1, 0);
  EXPECT_FALSE(focus_of(recording_of(rig, {})).optimum) << "silence";
  EXPECT_FALSE(focus_of(recording_of(rig, focus_points(), 1250)).optimum) << "beyond the search";
  EXPECT_FALSE(focus_of(recording_of(rig, focus_speckle(), 1450)).optimum)
      << "one wave leaves speckle incoherent";

  std::vector<std::byte> noise(rig.acquisition.raw.frame_bytes());
  std::mt19937 engine(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::normal_distribution<double> normal;
  for (std::size_t i = 0; i < rig.acquisition.raw.frame_samples; ++i)
    store_sample(rig.acquisition.raw, noise, i, {normal(engine), normal(engine)});
  EXPECT_FALSE(focus_of(std::make_shared<MemorySource>(rig.acquisition, std::move(noise))).optimum)
      << "noise";
}

TEST(Autofocus, AgreesWithTheReferenceAndFocusesTheImage) {
  const auto source = recording_of(plane_wave_rig(64, 1, 0), focus_points(), 1480);
  Settings settings{.beamform = {.x = Axis{-mm, 2 * mm, 21}, .z = Axis{16 * mm, 19 * mm, 21}},
                    .autofocus = true};
  const auto meter = [&](const Recipe& trial, double) {
    return reference::sharpness(reference::beamform(trial, source->frame(0)));
  };
  const FocusCurve expected =
      search_focus(resolve(source->acquisition(), settings.beamform), frequency, meter).value();

  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, settings);
  EXPECT_FALSE(pipeline.compute(0, [](double done) { return done < 0.5; }));
  const Image image = download(pipeline.compute(0).value());
  const FocusCurve curve = *pipeline.report().find<FocusCurve>();
  ASSERT_EQ(curve.points.size(), expected.points.size());
  for (std::size_t i = 0; i < curve.points.size(); ++i)
    EXPECT_NEAR(curve.points[i].level_db, expected.points[i].level_db, 0.02);
  EXPECT_NEAR(curve.optimum.value(), expected.optimum.value(), 1);
  EXPECT_EQ(image.values, images_of(source, pipeline.resolved_settings()).at(0).values);
}

TEST(Autofocus, SaysWhenASmallApertureLeavesTheOptimumBroad) {
  const BeamformSettings wide{.x = Axis{-8 * mm, 8 * mm, 41}, .z = Axis{8 * mm, 26 * mm, 51}};
  int broad = 0;
  for (const int elements : {26, 28, 30, 34}) {
    const FocusCurve curve = focus_of(recording_of(plane_wave_rig(elements, 1, 0), focus_points()), wide);
    RecordProperty(fmt::format("elements_{}", elements),
                   fmt::format("{} {}", curve.optimum.value_or(0), curve.is_broad));
    EXPECT_NEAR(curve.optimum.value_or(speed), speed, speed * (curve.is_broad ? 0.03 : 0.01)) << elements;
    broad += curve.is_broad ? 1 : 0;
  }
  EXPECT_GT(broad, 0);
}

TEST(Autofocus, WorksOnAConvexProbe) {
  const Probe probe = convex_probe(64, 0.3 * mm, 20 * mm);
  const Experiment experiment =
      probe_experiment(probe, {source_firing(probe, {0, 0, -20 * mm})}, {}, [](Acquisition& acquisition) {
        acquisition.raw = RawLayout::by_event(SampleKind::float32, true, 1, 64, 400);
        acquisition.sampling = {.rate = 2 * frequency, .mixing_frequency = frequency};
      });
  EXPECT_NEAR(focus_of(recording_of(experiment, focus_points())).optimum.value_or(0), speed, 10);
}

TEST(Autofocus, WorksOnAVolume) {
  const Probe probe = matrix_probe(24, 24, 0.4 * mm, 0.4 * mm);
  const Experiment experiment =
      probe_experiment(probe, {plane_firing(probe, steering(0))}, {}, [](Acquisition& acquisition) {
        acquisition.raw = RawLayout::by_event(SampleKind::float32, true, 1, 576, 400);
        acquisition.sampling = {.rate = 2 * frequency, .mixing_frequency = frequency};
      });
  const BeamformSettings box{.x = Axis{-0.6 * mm, 0.6 * mm, 9},
                             .y = Axis{-0.6 * mm, 0.6 * mm, 9},
                             .z = Axis{5.5 * mm, 7.5 * mm, 9},
                             .f_number = 0};
  EXPECT_NEAR(
      focus_of(recording_of(experiment, {{{0.1 * mm, -0.1 * mm, 6 * mm}}}, 1450), box).optimum.value_or(0),
      1450, 10);
}

}  // namespace
}  // namespace glbeam::test
