// With default settings, every scheme and probe shows simulated targets where, as bright and as wide as
// theory says.
#include <gtest/gtest.h>

#include <algorithm>

#include "core/schemes/waves.hpp"
#include "core/simulate/propagation.hpp"
#include "tests/simulate/experiments/experiment.hpp"

namespace glbeam::test {
namespace {

// Near a target each trace adds a plane wave, whose direction is the sum of the rays out and back. The
// outward ray and its strength come from the simulator's field, not from the beamformer's formulas.
class PointSpreadTheory {
 public:
  PointSpreadTheory(const Experiment& experiment, const Recipe& recipe, const Vec3& target)
      : pulse_(experiment.rig.pulse), target_(target), apodized_(recipe.transmit_apodization) {
    const simulate::Rig& rig = experiment.rig;
    for (const Group& group : recipe.groups) {
      for (const Transmit& transmit : group.transmits) {
        const auto path = std::ranges::find(rig.paths, transmit.event, &simulate::EchoPath::event);
        const simulate::Shot& shot = rig.shots[rig.shots.size() == 1 ? 0 : path->shot];
        const double strength = std::abs(simulate::incident_wave(rig, shot, target).amplitude);
        const Vec3 outward = phase_gradient(rig, shot, target);
        for (const Receiver& receiver : group.receivers) {
          const double weight =
              receiver.weight * aperture_weight(receiver, target, recipe.f_number, recipe.window);
          waves_.push_back({&transmit, strength * weight,
                            outward + glm::normalize(across(target - receiver.position, receiver.axis))});
        }
      }
    }
  }

  [[nodiscard]] double magnitude(const Vec3& offset) const {
    Complex sum;
    for (const auto& [transmit, weight, ray] : waves_) {
      const double time = glm::dot(ray, offset) / speed;
      const double beam = apodized_ ? beam_weight(*transmit, target_ + offset) : 1;
      sum += weight * beam * envelope(time) * phasor(pulse_.center_frequency * time);
    }
    return std::abs(sum);
  }

 private:
  static Vec3 phase_gradient(const simulate::Rig& rig, const simulate::Shot& shot, const Vec3& point) {
    const auto carrier = [&](const Vec3& place) {
      const simulate::Arrival arrival = simulate::incident_wave(rig, shot, place);
      return Complex(arrival.amplitude) * phasor(-rig.pulse.center_frequency * arrival.time);
    };
    Vec3 gradient(0);
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 step(0);
      step[axis] = speed / rig.pulse.center_frequency / 8;
      gradient[axis] = std::arg(carrier(point - step) * std::conj(carrier(point + step))) / (pi / 2);
    }
    return gradient;
  }

  [[nodiscard]] double envelope(double time) const {
    if (!pulse_.chirp) return std::exp(-std::pow(time / simulate::burst_sigma(pulse_), 2) / 2);
    const double angle = pi * pulse_.bandwidth.value() * time;
    return angle == 0 ? 1 : std::sin(angle) / angle;
  }

  struct PlaneWave {
    const Transmit* transmit;
    double weight;
    Vec3 ray;
  };
  Pulse pulse_;
  Vec3 target_;
  bool apodized_;
  std::vector<PlaneWave> waves_;
};

class Targets : public testing::TestWithParam<NamedExperiment> {};

TEST_P(Targets, HaveTheirPlaceAmplitudeAndWidth) {
  const Experiment experiment = GetParam().make();
  const std::vector<std::byte> frame = experiment.record();
  const Imager image(experiment.acquisition, frame);
  const Imager undecimated(experiment.acquisition, frame,
                           {.decimation = experiment.acquisition.sampling.pair_gap == 0 ? 1 : 2});
  const Grid& grid = image.recipe().grid;
  for (const Vec3& target : experiment.targets) {
    SCOPED_TRACE(testing::Message() << "the target at depth " << target.z / mm << " mm");
    const Vec3 peak = image.peak_near(target);
    const PointSpreadTheory theory(experiment, image.recipe(), target);
    EXPECT_NEAR(peak.z, target.z, wavelength / 4);
    EXPECT_NEAR(decibels(image.magnitude(peak) / theory.magnitude(Vec3(0))), 0, 1);
    EXPECT_NEAR(decibels(image.magnitude(peak) / undecimated.peak_magnitude(target)), 0, 0.7);

    for (int index = 0; index < 3; ++index) {
      if (grid.counts[index] == 1) continue;
      const Vec3 along = glm::normalize(grid.edges[index]);
      const double place = glm::dot(target - grid.origin, along);
      EXPECT_TRUE(place > 0 && place < glm::length(grid.edges[index]))
          << "the default grid misses it along " << index;
      if (index == 2) continue;
      const double width =
          half_height_width([&](double offset) { return image.magnitude(peak + along * offset); });
      const double expected =
          half_height_width([&](double offset) { return theory.magnitude(along * offset); });
      EXPECT_NEAR(width / expected, 1, 0.1) << "along " << index;
      EXPECT_NEAR(glm::dot(peak - target, along), 0, expected / 10) << "along " << index;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Targets, testing::ValuesIn(all_experiments()),
                         testing::PrintToStringParamName());

TEST(ClosedForms, AFocusedSumOfUnitEchoesIsTheNumberOfTraces) {
  const Experiment experiment = experiment_named("forces");
  const Imager image(experiment, {.f_number = 0, .interpolation = Interpolation::cubic, .decimation = 1});
  for (const Vec3& target : experiment.targets) {
    EXPECT_NEAR(decibels(image.magnitude(target) / (24 * 24)), 0, 0.2);
    EXPECT_NEAR(std::arg(image.at(target)), 0, 0.01);
  }
}

TEST(ClosedForms, EachWindowHasItsTextbookWidthAndGain) {
  const Probe probe = linear_probe(128, 0.15 * mm);
  const Vec3 target(1 * mm, 0, 24 * mm);
  const Experiment experiment = probe_experiment(probe, {element_firing(probe, 70)}, {target},
                                                 [](Acquisition& a) { a.pulse.bandwidth = 0.2 * frequency; });
  struct Expected {
    Window window;
    double width;  // at -6 dB, in wavelengths times the f-number
    double mean;
  };
  for (const auto [window, width, mean] : {Expected{Window::uniform, 1.207, 1},
                                           {Window::hann, 2.0, 0.5},
                                           {Window::hamming, 1.815, 0.54},
                                           {Window::tukey, 1.38, 0.875}}) {
    SCOPED_TRACE(name_of(window));
    const Imager image(experiment, {.f_number = 2, .window = window});
    const double found = half_height_width([&](double x) { return image.magnitude(target + Vec3(x, 0, 0)); });
    EXPECT_NEAR(found / (width * wavelength * 2), 1, 0.04);
    EXPECT_NEAR(decibels(image.magnitude(target) / (mean * 12 / 0.15)), 0, 0.7);
  }
}

TEST(ClosedForms, TheSimulatorsWaveletsAddUpToGeometricalAcoustics) {
  const Probe probe = linear_probe(192, 0.15 * mm);
  const Vec3 focus(0, 0, 60 * mm);
  const simulate::Rig rig =
      probe_experiment(probe,
                       {plane_firing(probe, {0, 0, 1}), source_firing(probe, {0, 0, -10 * mm}),
                        source_firing(probe, focus)},
                       {})
          .rig;
  const simulate::Arrival plane = simulate::incident_wave(rig, rig.shots[0], {1 * mm, 0, 20 * mm});
  EXPECT_NEAR(std::abs(plane.amplitude), 1, 0.03);
  EXPECT_NEAR(plane.time * speed, 20 * mm, wavelength / 10);
  const simulate::Arrival diverging = simulate::incident_wave(rig, rig.shots[1], {0, 0, 30 * mm});
  EXPECT_NEAR(std::abs(diverging.amplitude), std::sqrt(10.0 / 40), 0.02);
  const simulate::Arrival focused = simulate::incident_wave(rig, rig.shots[2], focus);
  EXPECT_NEAR(std::abs(focused.amplitude) / (192 * 0.15 * mm / std::sqrt(wavelength * focus.z)), 1, 0.03);
  EXPECT_NEAR(focused.time * speed, glm::distance(focus, probe[0].position), wavelength / 50);
}

}  // namespace
}  // namespace glbeam::test
