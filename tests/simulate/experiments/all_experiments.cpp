#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "core/schemes/filter_design.hpp"
#include "core/schemes/waves.hpp"
#include "tests/simulate/experiments/experiment.hpp"

namespace glbeam::test {
namespace {

using Scheme = RowColumnScheme;
using Change = std::function<void(RowColumn&)>;

std::vector<Vec3> slice_targets() { return {{-1.7 * mm, 0, 8.13 * mm}, {1.1 * mm, 0, 13.4 * mm}}; }
std::vector<Vec3> volume_targets() {
  return {{-1.2 * mm, 0.8 * mm, 7.13 * mm}, {0.7 * mm, -1.1 * mm, 11.4 * mm}};
}
std::vector<Vec3> deep_targets() { return {{-3.1 * mm, 0, 10.13 * mm}, {2.2 * mm, 0, 21.4 * mm}}; }

Experiment forces_with(const Change& change, std::vector<Vec3> targets = slice_targets()) {
  RowColumn description = array_of(Scheme::forces, 24, 24);
  change(description);
  return row_column_experiment(description, std::move(targets));
}

Experiment hercules_with(const Change& change) {
  RowColumn description = array_of(Scheme::hercules, 24, 24, 400);
  change(description);
  return row_column_experiment(description, volume_targets());
}

void use_unequal_pitches(RowColumn& description) {
  description.pitch = {0.24 * mm, 0.31 * mm};
  description.transform =
      centered_transform(description.raw.channels, description.raw.channels, description.pitch);
}

void use_iq(RowColumn& description, double rate, double demodulation) {
  description.raw.complex = true;
  description.sampling_frequency = rate;
  description.demodulation_frequency = demodulation;
}

void use_chirp(RowColumn& description) {
  description.pulse = chirp_pulse({4e-6, 4e6, 7e6});
  description.time_offset = 2.2e-6;
}

void use_focus(RowColumn& description, double offset, double depth) {
  description.events[0].offset = offset;
  description.events[0].depth = depth;
  description.time_offset = depth / speed + 1e-6;
}

// Every other event fires the columns and listens on the rows.
Experiment compounding(Scheme scheme, double depth) {
  RowColumn description = array_of(scheme, 40, 14, 448);
  use_unequal_pitches(description);
  description.events.clear();
  for (int index = 0; index < 14; ++index) {
    RowColumnEvent event{.angle = (index - 6.5) * 1.5 * degrees, .depth = depth};
    if (index % 2 == 1) std::swap(event.transmit, event.receive);
    if (std::isfinite(depth)) event.offset = (index - 6) * 0.5 * mm;
    description.events.push_back(event);
  }
  if (std::isfinite(depth)) description.time_offset += depth / speed;
  return row_column_experiment(description, volume_targets());
}

std::vector<Firing> firings(int count, const std::function<Firing(int)>& fire) {
  std::vector<Firing> events;
  events.reserve(count);
  for (int index = 0; index < count; ++index) events.push_back(fire(index));
  return events;
}

Experiment plane_waves(const std::function<void(Acquisition&)>& change = {}) {
  const Probe probe = linear_probe(64, 0.3 * mm);
  return probe_experiment(
      probe, firings(4, [&](int k) { return plane_firing(probe, steering((k - 1) * 4 * degrees)); }),
      deep_targets(), change);
}

// Each transmit has a clock of its own, and the beamformer gets nothing but the delays.
Experiment delays_only(double ripple) {
  const Probe probe = linear_probe(64, 0.3 * mm);
  const auto fire = [&](int k) {
    Firing firing = source_firing(probe, {(k - 1) * 4 * mm, 0, -20 * mm});
    for (std::size_t e = 0; e < probe.size(); ++e) {
      firing.times[e] += k * 0.83e-6 + ripple / frequency * std::pow(probe[e].position.x / (9.45 * mm), 3);
    }
    firing.wave = wave_from_delays(probe, firing.times, speed, frequency);
    return firing;
  };
  return probe_experiment(probe, firings(3, fire), deep_targets());
}

Experiment scattered_elements() {
  Probe probe;
  for (int k = 0; k < 96; ++k) {
    const double radius = 0.45 * mm * std::sqrt(k + 0.5);
    probe.push_back({{radius * std::cos(2.39996 * k), radius * std::sin(2.39996 * k), -0.1 * radius}});
  }
  return probe_experiment(probe, firings(5, [&](int k) { return element_firing(probe, 20 * k + 3); }),
                          volume_targets());
}

std::vector<NamedExperiment> row_column_experiments() {
  return {
      {"forces", [] { return forces_with([](RowColumn&) {}); }},
      {"forces_on_rows_unequal_pitches",
       [] {
         const auto change = [](RowColumn& array) {
           use_unequal_pitches(array);
           array.events = {{Lines::columns, Lines::rows}};
         };
         return forces_with(change, {{0, -1.7 * mm, 8.13 * mm}, {0, 1.1 * mm, 13.4 * mm}});
       }},
      {"forces_turned_and_moved",
       [] {
         const glm::dmat4 pose =
             glm::rotate(glm::translate(glm::dmat4(1), Vec3(1 * mm, 0, -2 * mm)), 0.2, Vec3(0, 1, 0));
         return forces_with([&](RowColumn& array) { array.transform *= glm::inverse(pose); },
                            {{1.5 * mm, 0, 6.13 * mm}, {4.4 * mm, 0, 11.4 * mm}});
       }},
      {"forces_iq",
       [] { return forces_with([](RowColumn& array) { use_iq(array, 2.5 * frequency, frequency); }); }},
      {"forces_analytic_rf",
       [] { return forces_with([](RowColumn& array) { use_iq(array, 4 * frequency, 0); }); }},
      {"forces_quadrature_pairs",
       [] {
         return forces_with([](RowColumn& array) {
           array.quadrature_pairs = true;
           array.sampling_frequency = 2 * frequency;
           array.pulse = sine_pulse(frequency, 4);
         });
       }},
      {"forces_sparse_quadrature_pairs",
       [] {
         return forces_with([](RowColumn& array) {
           array.quadrature_pairs = true;
           array.sampling_frequency = frequency;
           array.pulse = sine_pulse(frequency, 8);
         });
       }},
      {"forces_chirp", [] { return forces_with(use_chirp); }},
      {"forces_chirp_iq",
       [] {
         return forces_with([](RowColumn& array) {
           use_chirp(array);
           use_iq(array, 2.5 * frequency, frequency);
         });
       }},
      {"uforces",
       [] {
         RowColumn description = array_of(Scheme::uforces, 32, 8);
         description.sparse_elements = {1, 6, 30, 11, 17, 20, 25};
         return row_column_experiment(description, slice_targets());
       }},
      {"hercules", [] { return hercules_with([](RowColumn&) {}); }},
      {"hercules_on_rows_unequal_pitches",
       [] {
         return hercules_with([](RowColumn& array) {
           use_unequal_pitches(array);
           array.events = {{Lines::columns, Lines::rows, 3 * degrees}};
         });
       }},
      {"hercules_diverging",
       [] { return hercules_with([](RowColumn& array) { use_focus(array, 1 * mm, -9 * mm); }); }},
      {"hercules_converging",
       [] { return hercules_with([](RowColumn& array) { use_focus(array, -1 * mm, 40 * mm); }); }},
      {"hercules_iq",
       [] { return hercules_with([](RowColumn& array) { use_iq(array, 2.5 * frequency, frequency); }); }},
      {"uhercules",
       [] {
         RowColumn description = array_of(Scheme::uhercules, 24, 12, 400);
         description.sparse_elements = {0, 2, 5, 7, 9, 11, 14, 16, 18, 21, 23};
         return row_column_experiment(description, volume_targets());
       }},
      {"photoacoustic",
       [] {
         return hercules_with([](RowColumn& array) {
           array.scheme = Scheme::hero_pa;
           array.events[0].transmit = Lines::none;
         });
       }},
      {"tpw", [] { return compounding(Scheme::tpw, HUGE_VAL); }},
      {"vls", [] { return compounding(Scheme::vls, -12 * mm); }},
      {"flash", [] { return row_column_experiment(array_of(Scheme::flash, 40, 1), slice_targets()); }},
  };
}

std::vector<NamedExperiment> probe_experiments() {
  const Probe linear = linear_probe(64, 0.3 * mm);
  const Probe phased = linear_probe(48, 0.15 * mm);
  const Probe convex = convex_probe(64, 0.3 * mm, 15 * mm);
  const Probe matrix = matrix_probe(20, 24, 0.3 * mm, 0.25 * mm);
  const std::vector<Vec3> sector_targets{steering(-25 * degrees) * (12.1 * mm),
                                         steering(18 * degrees) * (22.3 * mm)};
  return {
      {"plane_waves", [] { return plane_waves(); }},
      {"plane_waves_hadamard", [] { return plane_waves([](Acquisition& a) { a.code = Decode::hadamard; }); }},
      {"plane_waves_iq_late_start",
       [] {
         return plane_waves([](Acquisition& a) {
           a.raw.complex = true;
           a.sampling = {.rate = 12e6, .start_time = 3.33e-6, .mixing_frequency = 5.2e6};
         });
       }},
      {"plane_waves_band_pass_sampled",
       [] {
         return plane_waves([](Acquisition& a) {
           a.sampling.rate = frequency * 4 / 3;
           a.pulse = sine_pulse(frequency, 5);
         });
       }},
      {"plane_waves_odd_rate", [] { return plane_waves([](Acquisition& a) { a.sampling.rate = 16.3e6; }); }},
      {"focused",
       [=] {
         const auto fire = [&](int k) {
           return source_firing(linear, {(k - 19.5) * 0.3 * mm, 0, 15 * mm}, k, 25);
         };
         return probe_experiment(
             linear, firings(40, fire),
             {{-1.6 * mm, 0, 8.1 * mm}, {1.3 * mm, 0, 15 * mm}, {-0.7 * mm, 0, 23.3 * mm}});
       }},
      {"single_elements_hadamard",
       [=] {
         return probe_experiment(linear,
                                 firings(12, [&](int k) { return element_firing(linear, 5 * k + 4); }),
                                 deep_targets(), [](Acquisition& a) { a.code = Decode::hadamard; });
       }},
      {"fitted_delays", [] { return delays_only(0); }},
      {"irregular_delays", [] { return delays_only(1.5); }},
      {"phased_diverging",
       [=] {
         const auto fire = [&](int k) { return source_firing(phased, {(k - 2) * 0.5 * mm, 0, -3 * mm}); };
         return probe_experiment(phased, firings(5, fire), sector_targets);
       }},
      {"phased_focused",
       [=] {
         const auto fire = [&](int k) {
           return source_firing(phased, steering((k - 22) * 2 * degrees) * (18 * mm));
         };
         return probe_experiment(phased, firings(45, fire), sector_targets);
       }},
      {"convex_diverging",
       [=] {
         const auto fire = [&](int k) { return source_firing(convex, {(k - 1) * 1.5 * mm, 0, -15 * mm}); };
         return probe_experiment(convex, firings(3, fire), {{-9 * mm, 0, 9.1 * mm}, {11 * mm, 0, 20.3 * mm}});
       }},
      {"matrix_plane_waves",
       [=] {
         const auto fire = [&](int k) {
           return plane_firing(matrix, steering((k - 1) * 2 * degrees, (1 - k) * 3 * degrees));
         };
         return probe_experiment(matrix, firings(2, fire), volume_targets());
       }},
      {"matrix_diverging",
       [=] {
         return probe_experiment(matrix, {source_firing(matrix, {0.5 * mm, -0.4 * mm, -7 * mm})},
                                 volume_targets());
       }},
      {"element_list", scattered_elements},
  };
}

}  // namespace

const std::vector<NamedExperiment>& all_experiments() {
  static const std::vector<NamedExperiment> all = [] {
    std::vector<NamedExperiment> list = row_column_experiments();
    std::ranges::copy(probe_experiments(), std::back_inserter(list));
    return list;
  }();
  return all;
}

Experiment experiment_named(const std::string& name) {
  const auto found = std::ranges::find(all_experiments(), name, &NamedExperiment::name);
  return all_experiments().at(found - all_experiments().begin()).make();
}

}  // namespace glbeam::test
