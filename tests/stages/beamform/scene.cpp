#include "tests/stages/beamform/scene.hpp"

#include <gtest/gtest.h>

#include <random>

#include "core/model/memory_source.hpp"
#include "core/schemes/waves.hpp"
#include "core/stages/beamform/reference.hpp"

namespace glbeam::test {
namespace {

constexpr double pitch = 0.3e-3;

Recipe iq_recipe(int events, int channels) {
  return {.raw = RawLayout::by_event(SampleKind::float32, true, events, channels, 101),
          .sampling = {.rate = 10e6, .start_time = 4.03e-6, .mixing_frequency = 5e6},
          .grid = Grid::from_axes({-3.1e-3, 2.9e-3, 19}, {}, {2e-3, 12e-3, 21}),
          .f_number = 0.8};
}

// Within 0.001 of a trace's end, of the middle between samples, or of a hard aperture's rim.
bool has_term_at_jump(const Recipe& recipe, const Vec3& point) {
  const Sampling sampling = recipe.filter.output_sampling(recipe.sampling);
  const double last = recipe.filter.output_samples(recipe.raw.samples) - 1;
  const double margin = recipe.interpolation == Interpolation::cubic ? 1 : 0;
  for (const Group& group : recipe.groups) {
    for (const Receiver& receiver : group.receivers) {
      const auto weight = [&](double factor) {
        return aperture_weight(receiver, point, recipe.f_number * factor, recipe.window, group.edges);
      };
      if (std::abs(weight(0.999) - weight(1.001)) > 0.05) return true;
      for (const Transmit& transmit : group.transmits) {
        if (recipe.refraction) continue;  // Those traces reach well beyond the voxels.
        const double time = arrival_time(transmit, point, recipe.sound_speed) +
                            distance_to(receiver, point) / recipe.sound_speed;
        const double index = (time - sampling.start_time) * sampling.rate;
        if (std::min(std::abs(index - margin), std::abs(last - margin - index)) < 1e-3) return true;
        if (recipe.interpolation == Interpolation::nearest &&
            std::abs(index - std::floor(index) - 0.5) < 1e-3)
          return true;
      }
    }
  }
  return false;
}

double error_against_reference(const Trial& trial, const std::vector<Image>& images) {
  const Recipe& recipe = trial.recipe;
  std::vector<std::size_t> voxels;
  for (std::size_t voxel = 0; voxel < recipe.grid.voxels(); ++voxel) {
    if (!has_term_at_jump(recipe, recipe.grid.position(voxel))) voxels.push_back(voxel);
  }
  EXPECT_GT(2 * voxels.size(), recipe.grid.voxels());
  double error = 0;
  double energy = 0;
  for (std::size_t frame = 0; frame < images.size(); ++frame) {
    const auto data =
        std::span(trial.data).subspan(frame * recipe.raw.frame_bytes(), recipe.raw.frame_bytes());
    const std::vector<Complex> expected = reference::beamform(recipe, data);
    for (const std::size_t voxel : voxels) {
      error += std::norm(Complex(images[frame].echo(voxel)) - expected[voxel]);
      energy += std::norm(expected[voxel]);
    }
  }
  return 10 * std::log10(error / energy);
}

}  // namespace

Recipe plane_waves(int transmits, int channels) {
  Recipe recipe = iq_recipe(transmits, channels);
  const Probe probe = linear_probe(channels, pitch);
  std::vector<Transmit> waves;
  for (int t = 0; t < transmits; ++t) {
    waves.push_back(plane_wave(probe, steering(0.3 * std::sin(t + 1)), pitch));
    waves.back().time_zero = 0.11e-6 * (t % 5);
  }
  recipe.groups = probe_groups(probe, waves);
  return recipe;
}

Recipe synthetic_aperture(int elements) {
  Recipe recipe = iq_recipe(elements, elements);
  const Probe probe = linear_probe(elements, pitch);
  std::vector<Transmit> waves;
  for (const Element& element : probe) {
    waves.push_back(element_wave(element, pitch));
    waves.back().time_zero = 0.37e-6;
  }
  recipe.groups = probe_groups(probe, waves);
  return recipe;
}

Recipe receiver_lattice(int columns, int lines) {
  Recipe recipe = iq_recipe(lines, columns);
  const Probe probe = matrix_probe(columns, lines, pitch, 1.3 * pitch);
  recipe.groups = probe_groups(probe, {plane_wave(probe, steering(0.1, -0.05), pitch)});
  for (Receiver& receiver : recipe.groups[0].receivers) {
    receiver.event = receiver.channel / columns;
    receiver.channel %= columns;
    receiver.weight = receiver.event == 0 ? 0.3 : 1;
  }
  recipe.grid = Grid::from_axes({-3e-3, 2e-3, 9}, {-2e-3, 3e-3, 7}, {2e-3, 12e-3, 6});
  return recipe;
}

Recipe every_wave() {
  Recipe recipe = plane_waves(10, 13);
  const Probe probe = convex_probe(13, 0.3e-3, 20e-3);
  const Vec3 y(0, 1, 0);
  Transmit slice = line_wave(probe, {1e-3, 0, 0}, y, 0.3e-3);
  slice.axial_focus = AxialFocus{1e-3, 6.1e-3};
  Transmit listed{.wave = Wave::delays};
  for (const Element& element : probe)
    listed.firings.push_back({element.position, 1e-7 * std::sin(element.position.x * 1e4)});
  Transmit listed_focus = listed;
  listed_focus.converging = true;
  listed_focus.source = {0, 0, 6.2e-3};
  recipe.groups = probe_groups(
      probe, {plane_wave(probe, steering(0.2), 0.3e-3), point_wave(probe, {1e-3, 0, -4e-3}, 0.3e-3),
              point_wave(probe, {-1e-3, 0, 6.2e-3}, 0.3e-3), line_wave(probe, {0.5e-3, 0, 7.1e-3}, y, 0.3e-3),
              point_wave(probe, {100, 0, -1000}, 0.3e-3), line_wave(probe, {1, 0, 50}, y, 0.3e-3),
              light_pulse(5e-6), slice, listed, listed_focus});
  // A second group, heard by lines.
  recipe.groups.push_back({{recipe.groups[0].transmits[1]}, recipe.groups[0].receivers});
  for (Receiver& receiver : recipe.groups[1].receivers) {
    receiver = {{0, receiver.position.x, 0}, {0, 0, 1}, {1, 0, 0}, receiver.channel};
  }
  recipe.grid.edges[0].y = 1e-3;
  return recipe;
}

std::vector<std::byte> noise(const RawLayout& layout, int frames, double amplitude) {
  std::vector<std::byte> data(layout.frame_bytes() * frames);
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto number = [&] { return amplitude * (static_cast<double>(random()) / (1 << 30) - 1); };
  for (std::size_t i = 0; i < layout.frame_samples * frames; ++i)
    store_sample(layout, data, i, {number(), number()});
  return data;
}

Job job_of(const Trial& trial) {
  const Recipe& recipe = trial.recipe;
  const Acquisition acquisition{.raw = recipe.raw,
                                .sampling = recipe.sampling,
                                .pulse = {5e6},
                                .groups = recipe.groups,
                                .sound_speed = 1540,
                                .decode_matrix = recipe.decode_matrix};
  return {.source = std::make_shared<MemorySource>(acquisition, std::vector(trial.data)), .recipe = recipe};
}

std::vector<Pass> passes_named(const Plan& plan, std::string_view name) {
  std::vector<Pass> passes;
  for (const Step& step : plan.graph.steps) {
    if (const Pass* pass = std::get_if<Pass>(&step); pass != nullptr && pass->name == name)
      passes.push_back(*pass);
  }
  return passes;
}

int baked(const Plan& plan, std::string_view pass, std::string_view name) {
  const std::vector<ShaderVariant::Baked> values = passes_named(plan, pass).at(0).shader.baked;
  return values.at(std::ranges::find(values, name, &ShaderVariant::Baked::name) - values.begin()).value;
}

Outcome run(Trial trial) {
  if (trial.data.empty()) trial.data = noise(trial.recipe.raw, trial.frames);
  Executor executor(gpu().programs, trial.limits);
  BeamformStage stage(executor, nullptr, trial.kernel);
  stage.configure(job_of(trial));
  Outcome outcome;
  const auto keep = [&](const Batch& batch) {
    for (int frame = 0; frame < batch.count; ++frame)
      outcome.images.push_back(download({stage.shape(), executor.view(batch.image(frame))}));
    return true;
  };
  stage.run({trial.recipe.grid.box(), 0, static_cast<std::size_t>(trial.frames), trial.limits.memory_bytes},
            keep, {});
  outcome.plan = stage.latest_plan();
  for (const FrameCheck& check : stage.checker().take(true)) outcome.faults.push_back(check.faults);
  outcome.error_db = error_against_reference(trial, outcome.images);
  return outcome;
}

void expect_agreement(Trial trial) {
  trial.recipe.precision = Precision::fast;
  EXPECT_LT(run(trial).error_db, fast_limit_db) << "fast";
  if (trial.limits.half_arithmetic || trial.limits.subgroups) {
    trial.limits.half_arithmetic = trial.limits.subgroups = false;
    EXPECT_LT(run(trial).error_db, fast_limit_db) << "fast, core OpenGL";
  }
  trial.recipe.precision = Precision::full;
  EXPECT_LT(run(trial).error_db, full_limit_db) << "full";
}

}  // namespace glbeam::test
