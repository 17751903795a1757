// Mistakes of timing and geometry that other beamformers have shipped.
#include <gtest/gtest.h>

#include "core/schemes/filter_design.hpp"
#include "core/schemes/waves.hpp"
#include "tests/simulate/experiments/experiment.hpp"

namespace glbeam::test {
namespace {

constexpr Vec3 wire(1.3 * mm, 0, 14.21 * mm);

Experiment one_plane_wave(const std::function<void(Acquisition&)>& change = {}, const Vec3& target = wire) {
  const Probe probe = linear_probe(48, 0.3 * mm);
  return probe_experiment(probe, {plane_firing(probe, steering(3 * degrees))}, {target}, change);
}

void expect_same_image(const Imager& one, const Imager& other, double tolerance) {
  for (const Vec3& offset : {Vec3(0), Vec3(0.1 * mm, 0, 0.03 * mm), Vec3(-0.2 * mm, 0, -0.08 * mm)}) {
    EXPECT_LT(std::abs(one.at(wire + offset) - other.at(wire + offset)), tolerance * one.magnitude(wire));
  }
}

TEST(Timing, ALongPulseBehindALensIsAtItsTrueDepth) {
  Experiment experiment = one_plane_wave([](Acquisition& a) { a.pulse = sine_pulse(frequency, 10); });
  const double to_peak_and_through_lens = 5 / frequency + 0.7e-6;
  for (double& time : experiment.rig.shots[0].times) time += to_peak_and_through_lens;
  EXPECT_GT(Imager(experiment).peak_near(wire).z - wire.z, 3 * wavelength);
  const Imager corrected(experiment, {.decimation = 1, .time_offset = to_peak_and_through_lens});
  EXPECT_NEAR(corrected.peak_near(wire).z, wire.z, wavelength / 8);
}

TEST(Timing, ARecordingThatStartsLateGivesTheSameImage) {
  const Experiment late =
      one_plane_wave([](Acquisition& a) { a.sampling.start_time = 126 / a.sampling.rate; });
  expect_same_image(Imager(one_plane_wave()), Imager(late), 1e-3);
}

TEST(Timing, DepthAndPhaseDoNotDependOnTheFilterOrTheDecimation) {
  const Experiment experiment = one_plane_wave([](Acquisition& a) { a.pulse = sine_pulse(frequency, 4); });
  const double phase = std::arg(Imager(experiment).at(wire));
  for (const int decimation : {1, 2, 3, 4, 8}) {
    const Imager image(experiment,
                       {.f_number = 0, .interpolation = Interpolation::cubic, .decimation = decimation});
    EXPECT_NEAR(image.peak_near(wire).z, wire.z, wavelength / 8) << decimation;
    EXPECT_NEAR(std::arg(image.at(wire)), phase, 0.02) << decimation;
  }
  for (const int length : {35, 36, 72}) {
    Experiment filtered = experiment;
    filtered.acquisition.preferences.filter =
        kaiser_filter({experiment.acquisition.sampling, false, frequency, 2}, {frequency / 2, 5.65, length});
    EXPECT_NEAR(Imager(filtered).peak_near(wire).z, wire.z, wavelength / 16) << length;
  }
}

TEST(Timing, RfAndItsIqGiveTheSameComplexImage) {
  const BeamformSettings exact{.interpolation = Interpolation::cubic, .decimation = 1};
  const Imager from_rf(one_plane_wave(), exact);
  for (const double mixing : {frequency, 4.4e6, 0.0}) {
    const Experiment iq = one_plane_wave([&](Acquisition& a) {
      a.raw.complex = true;
      a.sampling = {.rate = 18e6, .start_time = 1.23e-6, .mixing_frequency = mixing};
    });
    expect_same_image(from_rf, Imager(iq, exact), 0.03);
  }
  expect_same_image(
      from_rf,
      Imager(one_plane_wave(), {.interpolation = Interpolation::cubic, .filter = FilterKind::hilbert}), 0.03);
}

TEST(Timing, AStrongEarlyEchoAndAnOffsetLeaveTheDeepestRowsDark) {
  const Vec3 shallow(0, 0, 0.3 * mm);
  const Experiment experiment = one_plane_wave({}, shallow);
  const RawLayout& raw = experiment.acquisition.raw;
  std::vector<std::byte> frame = experiment.record();
  for (std::size_t index = 0; index < raw.frame_samples; ++index) {
    store_sample(raw, frame, index, load_sample(raw, frame, index) * 1000.0 + 500.0);
  }
  for (const FilterKind filter : {FilterKind::kaiser, FilterKind::hilbert}) {
    const Imager image(experiment.acquisition, frame, {.f_number = 0, .filter = filter});
    EXPECT_GT(image.magnitude(shallow), 100);
    for (int row = 0; row < 40; ++row) EXPECT_LT(image.magnitude({0, 0, (29 + 0.1 * row) * mm}), 1e-6);
  }
}

TEST(Geometry, AFocusedTransmitHasNoSeamAtItsFocus) {
  const Probe probe = linear_probe(48, 0.3 * mm);
  const Firing beam = source_firing(probe, {0, 0, 20 * mm});
  for (const double x : {0.0, 0.3 * mm, 2 * mm}) {
    const double step = arrival_time(beam.wave, {x, 0, 20.001 * mm}, speed) -
                        arrival_time(beam.wave, {x, 0, 19.999 * mm}, speed);
    EXPECT_NEAR(step * speed, 0.002 * mm, 0.0003 * mm);
  }
  for (const double z : {12.0, 19.0, 19.9, 20.0, 20.1, 21.0, 28.0}) {
    const Vec3 target(0.15 * mm, 0, z * mm);
    EXPECT_NEAR(Imager(probe_experiment(probe, {beam}, {target})).peak_near(target).z, target.z,
                wavelength / 4)
        << z;
  }
}

TEST(Geometry, TheEdgeOfAConvexSectorIsSeenAlongTheElementsNormals) {
  const Probe probe = convex_probe(96, 0.3 * mm, 15 * mm);
  const auto brightness = [&](int element) {
    const Vec3 target = probe[element].position + probe[element].normal * (15 * mm);
    const Imager image(probe_experiment(probe, {element_firing(probe, element)}, {target}));
    EXPECT_LT(target.x, image.recipe().grid.axes().value()[0].last);
    return image.magnitude(target);
  };
  EXPECT_NEAR(decibels(brightness(84) / brightness(48)), 0, 0.5);  // 42 degrees from z
}

TEST(Geometry, APhasedArrayShowsATargetAt40Degrees) {
  const Probe probe = linear_probe(48, 0.55 * wavelength);
  const auto brightness = [&](double angle) {
    const Vec3 target = steering(angle) * (22 * mm);
    const Imager image(
        probe_experiment(probe, {source_firing(probe, steering(angle) * (20 * mm))}, {target}));
    EXPECT_LT(target.x, image.recipe().grid.axes().value()[0].last);
    return image.magnitude(target);
  };
  EXPECT_GT(decibels(brightness(40 * degrees) / brightness(0)), -7);
}

TEST(Geometry, AnApodizedPlaneWaveAddsNothingWhereItNeverWent) {
  const Probe probe = linear_probe(48, 0.3 * mm);
  const Vec3 unlit(-6 * mm, 0, 20 * mm);
  const Vec3 lit(9 * mm, 0, 20 * mm);
  const Experiment experiment =
      probe_experiment(probe, {plane_firing(probe, steering(15 * degrees))}, {unlit, lit});
  const Imager plain(experiment);
  const Imager apodized(experiment, {.transmit_apodization = true});
  EXPECT_GT(plain.magnitude(unlit), 0);
  EXPECT_EQ(apodized.magnitude(unlit), 0);
  EXPECT_EQ(apodized.at(lit), plain.at(lit));
}

TEST(Geometry, SwappingXAndYTransposesTheVolume) {
  const auto swapped = [](const Vec3& point) { return Vec3(point.y, point.x, point.z); };
  const Vec3 target(0.9 * mm, -0.4 * mm, 8 * mm);
  const Vec3 direction = steering(9 * degrees, -5 * degrees);
  const Vec3 source(1 * mm, 0.3 * mm, -5 * mm);
  const Probe wide = matrix_probe(14, 10, 0.3 * mm, 0.25 * mm);
  const Probe tall = matrix_probe(10, 14, 0.25 * mm, 0.3 * mm);
  const Imager one(
      probe_experiment(wide, {plane_firing(wide, direction), source_firing(wide, source)}, {target}));
  const Imager other(
      probe_experiment(tall, {plane_firing(tall, swapped(direction)), source_firing(tall, swapped(source))},
                       {swapped(target)}));
  EXPECT_EQ(one.recipe().grid.counts[0], other.recipe().grid.counts[1]);
  for (int step = -6; step <= 6; ++step) {
    const Vec3 point = target + Vec3(0.4, -0.3, 0.01) * (step * mm);
    EXPECT_LT(std::abs(one.at(point) - other.at(swapped(point))), 2e-3 * one.magnitude(target)) << step;
  }
}

TEST(Geometry, BothOrdersOfOneArrayGiveOneImage) {
  Experiment experiment = experiment_named("plane_waves");
  const Imager by_event(experiment);
  const RawLayout& raw = experiment.rig.raw;
  experiment.acquisition.raw = RawLayout::by_channel(raw.kind, false, raw.channels, raw.events, raw.samples);
  experiment.rig.raw = experiment.acquisition.raw;
  EXPECT_EQ(Imager(experiment).at(experiment.targets[0]), by_event.at(experiment.targets[0]));
}

TEST(NumberRange, CoherenceIsZeroWhereNothingArrives) {
  const Experiment experiment = one_plane_wave();
  for (const Beamformer beamformer :
       {Beamformer::coherency, Beamformer::cf, Beamformer::pcf, Beamformer::dmas}) {
    const Imager image(experiment, {.beamformer = beamformer});
    for (const double z : {-1 * mm, 5 * mm, 500 * mm})
      EXPECT_EQ(image.at({0, 0, z}), Complex()) << name_of(beamformer);
  }
}

}  // namespace
}  // namespace glbeam::test
