// The tables against rays in float64. tests/python/test_medium.py holds both against echoes made without
// them.
#include <gtest/gtest.h>

#include <set>

#include "core/model/error.hpp"
#include "core/model/rays.hpp"
#include "core/schemes/resolve.hpp"
#include "core/schemes/wave_sources.hpp"
#include "core/schemes/waves.hpp"
#include "core/settings/medium_text.hpp"
#include "core/stages/beamform/reference.hpp"
#include "tests/stages/beamform/scene.hpp"

namespace glbeam::test {
namespace {

constexpr double millimetre = 1e-3;
constexpr double tissue_wavelength = 0.308e-3;
constexpr double promised_periods = 1.0 / 16;

Surface wavy(double depth, double height) {
  Surface surface;
  for (int step = -12; step <= 12; ++step)
    surface.points.emplace_back(step * millimetre, depth + height * std::sin(step / 2.0));
  return surface;
}

struct NamedMedium {
  std::string name;
  Medium medium;
};

std::ostream& operator<<(std::ostream& stream, const NamedMedium& named) { return stream << named.name; }

const std::vector<NamedMedium>& layered_media() {
  static const std::vector<NamedMedium> media{
      {"Lens", {{{1000, {}, Surface{0.6e-3}}, {1540}}}},
      {"Water", {{{1480, {}, Surface{3e-3}}, {5900, 3230, Surface{11e-3}}}}},
      {"Wedge", {{{2330, {}, Surface{4e-3, -25}}, {5900, 3230, Surface{12e-3, -25}}}}},
      {"Three", {{{1600, {}, Surface{1.5e-3}}, {1450, {}, Surface{5e-3}}, {1580}}}},
      {"Askew",
       {{{1450, {}, Surface{2e-3, 6}}, {2700, {}, Surface{6e-3, -10}}, {1540, 900, Surface{12e-3, 4}}}}},
      {"Wavy", {{{1450, {}, wavy(3e-3, 0.8e-3)}, {1580}}}}};
  return media;
}

Medium medium_named(std::string_view name) {
  return std::ranges::find(layered_media(), name, &NamedMedium::name)->medium;
}

// One of each kind, and a flash.
std::vector<Transmit> waves_of(const Probe& probe) {
  std::vector<double> times;
  for (const Element& element : probe)
    times.push_back(3e-7 * std::pow(element.position.x / probe[0].position.x, 4));
  return {element_wave(probe[3], tissue_wavelength),
          plane_wave(probe, steering(0.08), tissue_wavelength),
          point_wave(probe, {1e-3, 0, -6e-3}, tissue_wavelength),
          point_wave(probe, {0.4e-3, 0, 7e-3}, tissue_wavelength),
          wave_from_delays(probe, times, 1540, 5e6),
          light_pulse(1e-6)};
}

Acquisition acquisition_of(const Probe& probe, std::vector<Transmit> waves) {
  return {.raw = RawLayout::by_event(SampleKind::float32, true, static_cast<int>(waves.size()),
                                     static_cast<int>(probe.size()), 400),
          .sampling = {.rate = 10e6, .start_time = -6.03e-6, .mixing_frequency = 5e6},
          .pulse = {5e6},
          .groups = probe_groups(probe, std::move(waves)),
          .sound_speed = 1540};
}

Recipe through(const Acquisition& acquisition, BeamformSettings settings) {
  settings.x = settings.x.value_or(Axis{-3.1e-3, 2.9e-3, 11});
  settings.y = settings.y.value_or(Axis{});
  settings.z = settings.z.value_or(Axis{1.03e-3, 10.4e-3, 15});
  settings.f_number = settings.f_number.value_or(0.7);
  settings.precision = Precision::full;
  return resolve(acquisition, settings);
}

// There all wavelets come within a period, or some have passed their focus and others not, and no one time is
// the front's.
bool is_in_focus(const Recipe& recipe, const Vec3& point) {
  const Transmit& transmit = recipe.groups.front().transmits.front();
  if (!transmit.converging) return false;
  const Medium& medium = recipe.refraction.value().medium;
  const std::vector<Leg> legs = legs_of(medium, {}, layer_at(medium, point));
  std::vector<double> times;
  const Front front = WaveSources(recipe).front(transmit);
  for (const Emitter& firing : front.firings)
    times.push_back(firing.delay + quickest_ray(legs, firing.position, firing.axis, point).time);
  std::set<bool> bends;
  for (int i = 1; i + 1 < front.columns; ++i) bends.insert(times[i - 1] + times[i + 1] > 2 * times[i]);
  return (std::ranges::max(times) - std::ranges::min(times)) * 5e6 < 1 || bends.size() > 1;
}

// Of one trace's time, wherever its beam goes. Constant IQ samples leave only the carrier's phase in the
// image.
double worst_periods(Recipe recipe, std::size_t transmit, std::size_t receiver) {
  Group& group = recipe.groups.front();
  group = {{group.transmits.at(transmit)}, {group.receivers.at(receiver)}};
  recipe.f_number = 0;
  recipe.transmit_apodization = group.transmits.front().converging;
  Trial trial{.recipe = recipe, .data = std::vector<std::byte>(recipe.raw.frame_bytes())};
  for (std::size_t sample = 0; sample < recipe.raw.frame_samples; ++sample)
    store_sample(recipe.raw, trial.data, sample, 1);
  const Image found = run(trial).images.front();
  const std::vector<Complex> expected = reference::beamform(recipe, trial.data);
  double worst = 0;
  int compared = 0;
  for (std::size_t voxel = 0; voxel < expected.size(); ++voxel) {
    if (std::abs(expected[voxel]) < 0.5 || is_in_focus(recipe, recipe.grid.position(voxel))) continue;
    ++compared;
    EXPECT_GT(std::abs(found.echo(voxel)), 0.1);
    worst = std::max(worst, std::abs(std::arg(Complex(found.echo(voxel)) / expected[voxel])) / (2 * pi));
  }
  EXPECT_GT(compared, 3);
  return worst;
}

class EachMedium : public testing::TestWithParam<NamedMedium> {};

TEST_P(EachMedium, TimesAreRightToASixteenthOfAPeriodForEveryWave) {
  const Probe probe = linear_probe(25, 0.3e-3);
  const Recipe recipe =
      through(acquisition_of(probe, waves_of(probe)), {.medium = GetParam().medium, .path = WavePath{}});
  for (std::size_t wave = 0; wave < recipe.groups.front().transmits.size(); ++wave) {
    const double worst = worst_periods(recipe, wave, wave * 24 / 5);
    EXPECT_LT(worst, promised_periods) << "wave " << wave;
  }
}

TEST_P(EachMedium, WeightsFollowTheRefractedRays) {
  const Probe probe = linear_probe(9, 0.3e-3);
  std::vector<Transmit> waves = waves_of(probe);
  waves.resize(3);
  const BeamformSettings settings{
      .transmit_apodization = true, .medium = GetParam().medium, .path = WavePath{}};
  const double error = run({through(acquisition_of(probe, waves), settings)}).error_db;
  EXPECT_LT(error, -26);
}

INSTANTIATE_TEST_SUITE_P(Medium, EachMedium, testing::ValuesIn(layered_media()),
                         [](const auto& each) { return each.param.name; });

TEST(Medium, EveryViewOfASolidHasItsTimes) {
  const Probe probe = linear_probe(7, 0.5e-3);
  const std::vector<Transmit> waves{element_wave(probe[1], tissue_wavelength),
                                    plane_wave(probe, steering(0.05), tissue_wavelength)};
  for (const char* name : {"Water", "Wedge", "Askew"}) {
    for (const char* view : {"T-T", "L-T", "LL-L", "LT-T", "T-TL", "TT-TT"}) {
      const Recipe recipe =
          through(acquisition_of(probe, waves), {.medium = medium_named(name), .path = parse_path(view)});
      for (std::size_t wave = 0; wave < 2; ++wave) {
        const double worst = worst_periods(recipe, wave, 5);
        EXPECT_LT(worst, promised_periods) << name << " " << view << " " << wave;
      }
    }
  }
}

TEST(Medium, OfOneLayerHasItsTimesBehindAScreenAndInEachView) {
  const Probe probe = linear_probe(25, 0.3e-3);
  const Acquisition acquisition = acquisition_of(probe, waves_of(probe));
  std::vector<double> screen(probe.size());
  for (std::size_t element = 0; element < screen.size(); ++element)
    screen[element] = 20e-9 * std::sin(probe[element].position.x / 2e-3);
  EXPECT_LT(worst_periods(through(acquisition, {.element_delays = screen}), 1, 5), promised_periods);
  const Medium plate{{{5900, 3230, Surface{11e-3}}}};
  for (const char* view : {"L-T", "LT-T"})
    EXPECT_LT(worst_periods(through(acquisition, {.medium = plate, .path = parse_path(view)}), 0, 5),
              promised_periods)
        << view;
}

TEST(Medium, OfOneSpeedChangesNothingWithinTheBeams) {
  for (const Probe& probe : {linear_probe(24, 0.3e-3), convex_probe(24, 0.3e-3, 20e-3)}) {
    std::vector<Transmit> waves = waves_of(probe);
    waves.erase(waves.begin() + 4);
    const Acquisition acquisition = acquisition_of(probe, waves);
    const BeamformSettings inside{
        .x = Axis{0.1e-3, 0.6e-3, 3}, .z = Axis{2e-3, 12e-3, 5}, .transmit_apodization = false};
    const Recipe straight = through(acquisition, inside);
    const std::vector<Complex> expected = reference::beamform(straight, noise(straight.raw, 1));
    for (const Surface& surface : {Surface{3e-3, 10}, wavy(3e-3, 1e-3)}) {
      BeamformSettings settings = inside;
      settings.medium = Medium{{{1540, {}, surface}, {1540}}};
      const Image found = run({through(acquisition, settings)}).images.front();
      double error = 0;
      double energy = 0;
      for (std::size_t voxel = 0; voxel < expected.size(); ++voxel) {
        error += std::norm(Complex(found.echo(voxel)) - expected[voxel]);
        energy += std::norm(expected[voxel]);
      }
      EXPECT_LT(10 * std::log10(error / energy), -26);
    }
  }
}

TEST(Medium, AVolumeUnderAWedgeHasItsTimesFromSmallTables) {
  const Probe probe = matrix_probe(9, 8, 0.5e-3, 0.5e-3);
  const std::vector<Transmit> waves{element_wave(probe[8], tissue_wavelength),
                                    plane_wave(probe, steering(0.05, -0.1), tissue_wavelength),
                                    point_wave(probe, {0.3e-3, 0.2e-3, -5e-3}, tissue_wavelength),
                                    point_wave(probe, {0, 0, 5e-3}, tissue_wavelength),
                                    line_wave(probe, {0, 0, -5e-3}, {0, 1, 0}, tissue_wavelength),
                                    line_wave(probe, {0, 0, -5e-3}, {1, 0, 0}, tissue_wavelength)};
  const Axis across{-2e-3, 2e-3, 5};
  const Recipe recipe =
      through(acquisition_of(probe, waves), {.x = across,
                                             .y = across,
                                             .z = Axis{3e-3, 9e-3, 5},
                                             .medium = Medium{{{2330, {}, Surface{2e-3, 12}}, {3200}}}});
  for (std::size_t wave = 0; wave < waves.size(); ++wave) {
    const double worst = worst_periods(recipe, wave, 5 * wave);
    EXPECT_LT(worst, promised_periods) << wave;
  }
  Recipe planes = recipe;
  planes.groups.front().transmits.resize(2);
  // One table for each column, whatever its y.
  EXPECT_LT(make_plan({planes, gpu().limits()}).graph.bytes_of("travel times"), 9U * 24 * 32 * 16);
}

TEST(Medium, ALineWithAnAxialFocusHasItsTimesOffItsPlane) {
  const Probe probe = linear_probe(16, 0.4e-3);
  Transmit slice = line_wave({&probe[7], 1}, probe[7].position, {0, 1, 0}, tissue_wavelength);
  slice.axial_focus = AxialFocus{0, 14e-3};
  Acquisition acquisition = acquisition_of(probe, {slice});
  for (Receiver& receiver : acquisition.groups.front().receivers) receiver.axis = {0, 1, 0};
  BeamformSettings settings{
      .x = Axis{-1e-3, 1e-3, 3}, .y = Axis{-0.8e-3, 0.8e-3, 5}, .z = Axis{4e-3, 8e-3, 4}};
  const Recipe straight = through(acquisition, settings);
  settings.medium = Medium{{{1540, {}, Surface{2e-3}}, {1540}}};
  const std::vector<std::byte> frame = noise(straight.raw, 1);
  const std::vector<Complex> expected = reference::beamform(straight, frame);
  const Image found = run({through(acquisition, settings)}).images.front();
  for (std::size_t voxel = 0; voxel < expected.size(); ++voxel) {
    if (std::abs(expected[voxel]) > 1000) {
      EXPECT_LT(std::abs(std::arg(Complex(found.echo(voxel)) / expected[voxel])), 2 * pi * promised_periods);
    }
  }
  settings.medium = medium_named("Three");
  EXPECT_LT(worst_periods(through(acquisition, settings), 0, 2), promised_periods);
}

TEST(Medium, EveryKernelAndEverySplitGivesTheSameImage) {
  const Probe probe = linear_probe(19, 0.3e-3);
  std::vector<Transmit> waves;
  std::vector<double> delays;
  for (const Element& element : probe) {
    waves.push_back(element_wave(element, tissue_wavelength));
    delays.push_back(60e-9 * std::sin(element.position.x * 2e3));
  }
  Trial trial{through(acquisition_of(probe, waves),
                      {.mute_direct_wave = 1, .medium = medium_named("Three"), .element_delays = delays})};
  const double whole = run(trial).error_db;
  EXPECT_LT(whole, -36);
  for (const Kernel kernel : {Kernel::transmits, Kernel::pairs, Kernel::ensemble}) {
    trial.kernel = kernel;
    EXPECT_NEAR(run(trial).error_db, whole, 0.1) << name_of(kernel);
  }
  trial.kernel.reset();
  trial.limits.storage_block_bytes = 1 << 20;
  trial.limits.submission_terms = 20000;
  const Outcome split = run(trial);
  EXPECT_GT(split.plan.chunks, 1);
  EXPECT_NEAR(split.error_db, whole, 0.1);
}

TEST(Medium, TablesThatDoNotFitAreCoarsenedWithANoteOrRefused) {
  const Probe probe = linear_probe(15, 0.3e-3);
  const Recipe recipe =
      through(acquisition_of(probe, {plane_wave(probe, steering(0), tissue_wavelength)}),
              {.x = Axis{-9e-3, 9e-3, 5}, .z = Axis{4e-3, 30e-3, 5}, .medium = medium_named("Wavy")});
  DeviceLimits limits = gpu().limits();
  EXPECT_TRUE(make_plan({recipe, limits}).notes.empty());
  limits.storage_block_bytes = 1 << 20;
  EXPECT_EQ(make_plan({recipe, limits}).notes.size(), 1U);
  limits.storage_block_bytes = 1 << 17;
  EXPECT_THROW(make_plan({recipe, limits}), InputError);
}

TEST(Medium, TablesStayWhileOnlyTheTransmitsOrTheApertureChange) {
  const Probe probe = linear_probe(15, 0.3e-3);
  const Acquisition acquisition =
      acquisition_of(probe, {plane_wave(probe, steering(0), tissue_wavelength),
                             plane_wave(probe, steering(0.1), tissue_wavelength)});
  const auto recipe_with = [&](int event, double f_number, double depth) {
    return through(acquisition, {.transmit_list = {event},
                                 .f_number = f_number,
                                 .medium = Medium{{{1450, {}, wavy(depth, 1e-3)}, {1580}}}});
  };
  const std::vector recipes{recipe_with(0, 1, 3e-3), recipe_with(0, 2, 3e-3), recipe_with(1, 2, 3e-3),
                            recipe_with(1, 2, 3.01e-3)};
  Executor executor(gpu().programs, gpu().limits());
  BeamformStage stage(executor, nullptr);
  std::vector<std::size_t> repeated;
  for (const Recipe& recipe : recipes) {
    const Trial trial{.recipe = recipe, .data = noise(recipe.raw, 1)};
    const Image afresh = run(trial).images.front();
    const Plan before = stage.latest_plan();
    stage.configure(job_of(trial));
    const auto compare = [&](const Batch& batch) {
      const Image image = download({stage.shape(), executor.view(batch.image(0))});
      for (std::size_t voxel = 0; voxel < recipe.grid.voxels(); ++voxel)
        EXPECT_EQ(image.echo(voxel), afresh.echo(voxel));
      return true;
    };
    stage.run({recipe.grid.box(), 0, 1, gpu().limits().memory_bytes}, compare, {});
    repeated.push_back(repeated_preparation(stage.latest_plan(), before));
  }
  EXPECT_EQ(repeated[1], stage.latest_plan().preparation.size());
  EXPECT_TRUE(repeated[2] > 2 && repeated[2] < repeated[1]);
  EXPECT_LE(repeated[3], 1U);
}

TEST(Medium, ACurveIsRoundOnAPipeAndFlatBesideAStep) {
  const auto circle = [](double x) { return 40 - std::sqrt(900 - x * x); };
  const Surface pipe{.points = {{-9, circle(-9)}, {-3, circle(-3)}, {3, circle(3)}, {9, circle(9)}}};
  EXPECT_NEAR(depth_at(pipe, 0), 10, 0.005);
  for (const Surface& step : {Surface{.points = {{-20, 10}, {6, 10}, {7, 11}, {20, 11}}},
                              Surface{.points = {{-20, 10}, {6, 10}, {7, 11}}},
                              Surface{.points = {{-6, 10}, {0, 10}, {6, 10}, {12, 14}, {18, 14}}}}) {
    for (const double x : {-30, -10, -3, 3, 5}) EXPECT_EQ(depth_at(step, x), 10) << x;
  }
}

TEST(Medium, ElementsThatOnlySendAreCheckedToo) {
  const Probe probe = linear_probe(7, 0.3e-3);
  const auto with_sender = [&](const Vec3& position) {
    return through(acquisition_of(probe, {element_wave({position}, tissue_wavelength)}),
                   {.medium = medium_named("Wavy")});
  };
  EXPECT_NO_THROW(with_sender({5e-3, 0, 0}));
  EXPECT_THROW(with_sender({0, 5e-3, 0}), InputError);
  EXPECT_THROW(with_sender({0, 0, 20e-3}), InputError);
}

TEST(Medium, TheQuickestRayObeysSnellAndTheShotOneGetsThere) {
  for (const auto& [name, medium] : layered_media()) {
    const std::vector<Leg> legs = legs_of(medium, {}, static_cast<int>(medium.layers.size()) - 1);
    const Vec3 source(-1e-3, 0, 0);
    const Vec3 point(2e-3, 0, 9e-3);
    const QuickestRay ray = quickest_ray(legs, source, Vec3(0), point);
    const std::vector<RaySegment> segments = shoot_ray(legs, source, ray.leaving, ray.time);
    EXPECT_LT(glm::distance(segments.back().at(ray.time), point), 3e-6) << name;
  }
}

}  // namespace
}  // namespace glbeam::test
