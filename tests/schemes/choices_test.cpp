// Fitting waves to delays, the automatic choices, and the settings that select traces.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "core/model/error.hpp"
#include "core/schemes/filter_design.hpp"
#include "core/schemes/plausibility.hpp"
#include "core/schemes/resolve.hpp"
#include "core/schemes/sequence.hpp"
#include "core/schemes/trace_selection.hpp"
#include "core/schemes/waves.hpp"
#include "tests/simulate/experiments/experiment.hpp"

namespace glbeam::test {
namespace {

Recipe default_recipe(const std::string& name) { return resolve(experiment_named(name).acquisition, {}); }

TEST(WaveFit, FindsTheWaveInDelaysThatAScannerHasRounded) {
  for (const Probe& probe : {linear_probe(128, 0.3 * mm), convex_probe(96, 0.4 * mm, 40 * mm),
                             matrix_probe(16, 12, 0.4 * mm, 0.5 * mm)}) {
    const double y = probe.back().position.y == 0 ? 0 : 1;
    for (Firing firing :
         {plane_firing(probe, steering(0)), plane_firing(probe, steering(-21 * degrees, 7 * y * degrees)),
          source_firing(probe, {3 * mm, y * mm, -9 * mm}), source_firing(probe, {-4 * mm, -y * mm, 12 * mm}),
          source_firing(probe, {1 * mm, 0, 30 * mm}, 32, 64), element_firing(probe, 17)}) {
      for (double& time : firing.times) time = std::round(time / 4e-9) * 4e-9 + 1e-6;
      const Transmit fitted = wave_from_delays(probe, firing.times, speed, frequency);
      EXPECT_EQ(fitted.wave, firing.wave.wave);
      EXPECT_EQ(fitted.converging, firing.wave.converging);
      for (const double range : {4 * mm, 55 * mm}) {
        const Vec3 point = firing.wave.origin + firing.wave.direction * range;
        EXPECT_NEAR(arrival_time(fitted, point, speed), arrival_time(firing.wave, point, speed) + 1e-6,
                    0.05 / frequency);
      }
    }
  }
}

TEST(WaveFit, FindsALineSourceAndKeepsOtherDelaysAsTheyAre) {
  const Probe probe = matrix_probe(16, 16, 0.3 * mm, 0.3 * mm);
  std::vector<double> times;
  for (const Element& element : probe)
    times.push_back(std::hypot(element.position.y - 1 * mm, 4 * mm) / speed);
  const Transmit line = wave_from_delays(probe, times, speed, frequency);
  EXPECT_EQ(line.wave, Wave::line);
  EXPECT_LT(glm::distance(line.source, {0, 1 * mm, -4 * mm}), 1e-7);
  EXPECT_EQ(experiment_named("fitted_delays").acquisition.groups[0].transmits[0].wave, Wave::point);
  EXPECT_EQ(experiment_named("irregular_delays").acquisition.groups[0].transmits[0].wave, Wave::delays);
  EXPECT_THROW(wave_from_delays(probe, std::vector<double>(256, NAN), speed, frequency), InputError);
  EXPECT_THROW(wave_from_delays(probe, std::vector<double>(255), speed, frequency), InputError);
}

TEST(MeasurementRequest, NormalsAreFoundForABareListOfPositions) {
  for (const Probe& probe :
       {convex_probe(64, 0.5 * mm, 49 * mm), linear_probe(64, 0.3 * mm), matrix_probe(4, 4, mm, mm)}) {
    std::vector<Vec3> positions;
    for (const Element& element : probe)
      positions.emplace_back(glm::vec3(element.position + Vec3(0, 0, 2 * mm)));
    const Probe found = probe_from_positions(positions);
    for (std::size_t k = 0; k < probe.size(); ++k)
      EXPECT_LT(glm::distance(found[k].normal, probe[k].normal), 1e-4);
  }
}

TEST(Automatic, FilterAndDecimationFollowThePulse) {
  EXPECT_EQ(default_recipe("forces").filter.decimation, 2);
  EXPECT_EQ(default_recipe("plane_waves_band_pass_sampled").filter.decimation, 2);
  const Filter iq = default_recipe("forces_iq").filter;
  EXPECT_TRUE(iq.taps.size() == 1 && iq.decimation == 1 && iq.shift == 0);

  Acquisition acquisition = experiment_named("plane_waves").acquisition;
  acquisition.pulse.bandwidth.reset();
  EXPECT_EQ(resolve(acquisition, {}).filter.decimation, 2);
  acquisition.sampling.rate = 100e6;
  EXPECT_EQ(resolve(acquisition, {}).filter.decimation, 9);
  EXPECT_THROW(resolve(acquisition, {.center_frequency = 50e6}), InputError);
  EXPECT_THROW(resolve(acquisition, {.filter = FilterKind::matched}), InputError);
  EXPECT_THROW(resolve(experiment_named("forces_iq").acquisition, {.filter = FilterKind::hilbert}),
               InputError);
  EXPECT_THROW(resolve(experiment_named("forces_quadrature_pairs").acquisition, {.decimation = 3}),
               InputError);
}

TEST(Automatic, TheGridHasTheAxesThatAreResolved) {
  const auto extended = [](const std::string& name) {
    const std::array<int, 3> counts = default_recipe(name).grid.counts;
    return std::string(counts[0] > 1 ? "x" : "") + (counts[1] > 1 ? "y" : "") + (counts[2] > 1 ? "z" : "");
  };
  for (const char* name : {"forces", "flash", "plane_waves", "convex_diverging", "phased_focused"}) {
    EXPECT_EQ(extended(name), "xz") << name;
    EXPECT_EQ(default_recipe(name).grid.origin.y, 0);
  }
  EXPECT_EQ(extended("forces_on_rows_unequal_pitches"), "yz");
  for (const char* name : {"hercules", "photoacoustic", "tpw", "vls", "matrix_diverging"})
    EXPECT_EQ(extended(name), "xyz") << name;

  const Acquisition linear = experiment_named("plane_waves").acquisition;
  const Axis depths{5 * mm, 6 * mm, 11};
  const auto [x, y, z] = resolve(linear, {.z = depths}).grid.axes().value();
  EXPECT_EQ(x, resolve(linear, {}).grid.axes().value()[0]);
  EXPECT_EQ(z.count, 11);
  EXPECT_EQ(resolve(linear, {.sound_speed = 1400}).grid, resolve(linear, {}).grid);
}

TEST(Automatic, AperturesSuitTheProbeAndTheBeams) {
  EXPECT_EQ(default_recipe("plane_waves").f_number, 1);
  EXPECT_EQ(default_recipe("vls").f_number, 0.75) << "it spreads along the lines that receive";
  const Probe coarse = linear_probe(64, 0.3 * mm);
  const auto f_number_for = [&](const Vec3& source) {
    return resolve(probe_experiment(coarse, {source_firing(coarse, source)}, {}).acquisition, {}).f_number;
  };
  EXPECT_EQ(f_number_for({0, 0, -10 * mm}), 0.35);
  EXPECT_EQ(f_number_for({0, 0, 20 * mm}), 1) << "the beam stays under the probe";
  EXPECT_LE(default_recipe("phased_focused").f_number, 0.5);
  for (const char* name : {"focused", "phased_focused", "phased_diverging"})
    EXPECT_TRUE(default_recipe(name).transmit_apodization) << name;
  for (const char* name :
       {"plane_waves", "forces", "hercules_converging", "tpw", "vls", "single_elements_hadamard"}) {
    EXPECT_FALSE(default_recipe(name).transmit_apodization) << name;
  }
}

// Element `senders[k]` fires event k, and those that `hearing` names for it receive.
Acquisition element_scan(const Probe& probe, const std::vector<int>& senders,
                         const std::function<std::vector<int>(int sender)>& hearing) {
  std::vector<ListedEvent> events;
  for (const int sender : senders) {
    events.push_back({.times = element_firing(probe, sender).times, .receive_elements = hearing(sender)});
  }
  Acquisition acquisition = experiment_named("plane_waves").acquisition;
  acquisition.raw = RawLayout::by_event(SampleKind::float32, false, static_cast<int>(senders.size()),
                                        static_cast<int>(hearing(senders[0]).size()), 832);
  set_sequence(acquisition, probe, std::move(events));
  validate(acquisition);
  return acquisition;
}

std::vector<int> counting(int first, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

TEST(Automatic, ReceiversThatMoveGiveTheChoicesOfTheWholeProbe) {
  for (const Probe& probe :
       {linear_probe(48, 0.3 * mm), linear_probe(48, 0.07 * mm), convex_probe(48, 0.4 * mm, 20 * mm)}) {
    const Recipe whole =
        resolve(element_scan(probe, counting(0, 48), [](int) { return counting(0, 48); }), {});
    for (const int window : {1, 8}) {
      const auto walking = [&](int sender) {
        return counting(std::clamp(sender - window / 2, 0, 48 - window), window);
      };
      const Acquisition acquisition = element_scan(probe, counting(0, 48), walking);
      ASSERT_GT(acquisition.groups.size(), 40);
      const Recipe recipe = resolve(acquisition, {});
      EXPECT_EQ(recipe.grid, whole.grid);
      EXPECT_EQ(recipe.f_number, whole.f_number);
      EXPECT_EQ(recipe.transmit_apodization, whole.transmit_apodization);
      EXPECT_TRUE(unit_warnings(acquisition).empty());
    }
  }
}

TEST(Automatic, TheRegionReachesSendersThatDoNotReceive) {
  const auto second_half = [](int) { return counting(32, 32); };
  const auto [x, y, z] =
      resolve(element_scan(linear_probe(64, 0.3 * mm), counting(0, 32), second_half), {}).grid.axes().value();
  EXPECT_NEAR(x.first, -9.45 * mm, 1e-6);

  // The recording's 64 mm of path reach past the gap, but only 32 mm there and back.
  Probe opposite = linear_probe(32, 0.3 * mm);
  for (const Element& element : linear_probe(32, 0.3 * mm))
    opposite.push_back({element.position + Vec3(0, 0, 40 * mm), {0, 0, -1}});
  const Axis depths =
      resolve(element_scan(opposite, counting(0, 32), second_half), {}).grid.axes().value()[2];
  EXPECT_NEAR(depths.first, 4 * wavelength, 1e-6);
  EXPECT_NEAR(depths.last, 40 * mm - 4 * wavelength, 1e-6);
}

TEST(Automatic, ATiltedRingIsImagedInItsOwnPlane) {
  const Vec3 one = glm::normalize(Vec3(3, 1, 1));
  const Vec3 other = glm::normalize(glm::cross(one, Vec3(0, 1, -2)));
  const Vec3 center = Vec3(2, -3, 9) * mm;
  std::vector<Vec3> positions;
  for (int k = 0; k < 32; ++k)
    positions.push_back(center + (one * std::cos(k * pi / 16) + other * std::sin(k * pi / 16)) * (10 * mm));
  const Grid grid =
      resolve(element_scan(probe_from_positions(positions), {0, 9}, [](int) { return counting(0, 32); }), {})
          .grid;
  ASSERT_EQ(grid.dimensions(), 2);
  EXPECT_LT(glm::distance(grid.origin + (grid.edges[0] + grid.edges[2]) / 2.0, center), 2e-6);
  for (const int index : {0, 2}) {
    EXPECT_NEAR(glm::dot(grid.edges[index], glm::cross(one, other)), 0, 1e-9);
    EXPECT_NEAR(glm::length(grid.edges[index]), 20 * mm - 8 * wavelength, 0.1 * mm);
  }
}

TEST(Automatic, AFlatProbeThatFacesAlongAnAxisGetsTheWorldsAxes) {
  Probe probe;
  for (const Element& element : linear_probe(32, 0.3 * mm))
    probe.push_back({{0, 0, element.position.x}, {-1, 0, 0}});
  const auto axes = resolve(element_scan(probe, {3}, [](int) { return counting(0, 32); }), {}).grid.axes();
  ASSERT_TRUE(axes);
  EXPECT_NEAR((*axes)[0].first, -832 / 8.0 * wavelength, 1e-6);
  EXPECT_EQ((*axes)[1].count, 1);
  EXPECT_NEAR((*axes)[2].last, 4.65 * mm, 1e-6);
}

TEST(Automatic, ResolvedSettingsGiveTheSameRecipe) {
  for (const NamedExperiment& named : all_experiments()) {
    SCOPED_TRACE(named.name);
    const Acquisition acquisition = named.make().acquisition;
    const BeamformSettings settings = resolved_settings(acquisition, {});
    const Recipe automatic = resolve(acquisition, {});
    const Recipe stated = resolve(acquisition, settings);
    EXPECT_TRUE(settings.f_number && settings.filter && settings.decimation && settings.transmit_apodization);
    EXPECT_EQ(stated.grid, automatic.grid);
    EXPECT_EQ(stated.filter.taps, automatic.filter.taps);
    EXPECT_EQ(stated.filter.shift, automatic.filter.shift);
    EXPECT_EQ(used_events(stated.groups), used_events(automatic.groups));
  }
}

TEST(Selection, TransmitsKeepsEvenlySpacedDecodedEventsInEveryScheme) {
  const auto kept = [](const std::string& name, int count) {
    return used_events(resolve(experiment_named(name).acquisition, {.transmits = count}).groups);
  };
  EXPECT_EQ(kept("forces", 3), (std::vector{0, 12, 23}));
  EXPECT_EQ(kept("hercules", 3), (std::vector{0, 12, 23}));
  EXPECT_EQ(kept("uforces", 4), (std::vector{1, 3, 5, 7}));
  EXPECT_EQ(kept("uforces", 8), (std::vector{1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ(kept("tpw", 2), (std::vector{0, 13}));
  EXPECT_EQ(kept("tpw", 1), (std::vector{7}));
  EXPECT_THROW(kept("forces", 25), InputError);

  const Experiment experiment = experiment_named("forces");
  const Vec3& target = experiment.targets[0];
  EXPECT_NEAR(Imager(experiment, {.transmits = 6}).magnitude(target) / Imager(experiment).magnitude(target),
              0.25, 0.005);
}

TEST(Selection, DecodeNoneOnlySkipsDecoding) {
  const Experiment experiment = experiment_named("forces");
  const Imager skipped(experiment, {.decode = Decode::none});
  EXPECT_EQ(skipped.recipe().groups[0].transmits.size(), 24);
  const Vec3& target = experiment.targets[0];
  EXPECT_GT(std::abs(skipped.at(target) / Imager(experiment).at(target) - 1.0), 0.3);
  EXPECT_THROW(resolve(experiment_named("tpw").acquisition, {.decode = Decode::hadamard}), InputError);
}

TEST(Selection, DeadChannelsAreLeftOut) {
  const Experiment experiment = experiment_named("hercules");
  const Vec3& target = experiment.targets[1];
  const double part = Imager(experiment, {.f_number = 0, .dead_channels = {0, 5, 23}}).magnitude(target);
  EXPECT_NEAR(part / Imager(experiment, {.f_number = 0}).magnitude(target), 21.0 / 24, 0.005);
  EXPECT_THROW(resolve(experiment.acquisition, {.dead_channels = {24}}), InputError);
}

}  // namespace
}  // namespace glbeam::test
