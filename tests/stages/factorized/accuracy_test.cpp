// Against the ideal sum; docs/factorized.md states these limits.
#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "core/schemes/waves.hpp"
#include "core/stages/factorized/reference.hpp"
#include "tests/stages/factorized/scene.hpp"

namespace glbeam::test {
namespace {

using factorized::Index;

Summed expect_accurate(const Recipe& recipe, const Summing& how = {}) {
  const std::vector<std::byte> frame = band_noise(recipe);
  Summed summed = sum(recipe, frame, how);
  const Errors errors = errors_of(summed.images.at(0), recipe, frame);
  EXPECT_LT(errors.whole_db, -33);
  EXPECT_LT(errors.worst_depth_db, -28);
  EXPECT_NEAR(errors.whole_db, summed.prediction.error_db, 3);
  return summed;
}

class Drawn : public testing::TestWithParam<Geometry> {};

TEST_P(Drawn, StaysWithinTheLimitsAndNearItsPrediction) {
  for (int seed = 1; seed <= 2; ++seed) {
    SCOPED_TRACE(seed);
    Recipe recipe = drawn_recipe(GetParam(), seed);
    recipe.precision = seed % 2 == 1 ? Precision::fast : Precision::full;
    expect_accurate(recipe);
  }
}

INSTANTIATE_TEST_SUITE_P(Factorized, Drawn,
                         testing::Values(Geometry::plane_waves, Geometry::full_matrix,
                                         Geometry::phased_diverging, Geometry::convex_diverging,
                                         Geometry::forces, Geometry::hercules, Geometry::matrix,
                                         Geometry::row_column_planes, Geometry::row_column_lines),
                         testing::PrintToStringParamName());

TEST(Factorized, CoreOpenGlGivesTheSameImage) {
  for (const Geometry geometry : {Geometry::plane_waves, Geometry::hercules}) {
    Recipe recipe = drawn_recipe(geometry, 1);
    const std::vector<std::byte> frames = band_noise(recipe, 5);
    Summing core;
    core.limits.half_arithmetic = false;
    core.limits.few_registers = true;
    const Image fast = sum(recipe, frames).images.at(4);
    const Image fast_core = sum(recipe, frames, core).images.at(4);
    recipe.precision = Precision::full;
    const Image full = sum(recipe, frames).images.at(4);
    EXPECT_LT(difference_db(fast, full), -50) << geometry;
    EXPECT_LT(difference_db(fast_core, full), -55) << geometry;
  }
}

TEST(Factorized, DeadChannelsLeaveTheRestMerged) {
  for (const Geometry geometry : {Geometry::full_matrix, Geometry::matrix, Geometry::hercules}) {
    Recipe recipe = drawn_recipe(geometry, 1);
    std::erase_if(recipe.groups[0].receivers, [](const Receiver& receiver) {
      return receiver.channel == 7 || (receiver.channel >= 16 && receiver.channel < 21) ||
             receiver.channel == 30;
    });
    EXPECT_TRUE(merges(expect_accurate(recipe), Index::columns)) << geometry;
  }
}

TEST(Factorized, AnglesMayComeInAnyOrderAndWithAnyWeight) {
  Recipe recipe = drawn_recipe(Geometry::plane_waves, 1);
  std::vector<Transmit>& waves = recipe.groups[0].transmits;
  std::shuffle(waves.begin(), waves.end(), std::mt19937(1));  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (Transmit& wave : waves) {
    wave.weight = wave.event % 3 == 0 ? -0.5 : 1;
    wave.phase = 0.13 * wave.event;
  }
  EXPECT_TRUE(merges(expect_accurate(recipe), Index::transmits));
}

TEST(Factorized, AnIrregularIndexIsLeftWhileTheOtherIsMerged) {
  Recipe recipe = drawn_recipe(Geometry::plane_waves, 1);
  for (Transmit& wave : recipe.groups[0].transmits) {
    wave.wave = Wave::delays;
    for (int i = 0; i < 3; ++i)
      wave.firings.push_back({{2 * mm * std::sin(i + 7 * wave.event), 0, 0}, 1e-7 * i});
  }
  const Summed odd_waves = expect_accurate(recipe);
  EXPECT_TRUE(merges(odd_waves, Index::columns));
  EXPECT_FALSE(merges(odd_waves, Index::transmits));

  recipe = drawn_recipe(Geometry::plane_waves, 1);
  recipe.window = Window::hamming;
  const Summed hard_window = expect_accurate(recipe);
  EXPECT_FALSE(merges(hard_window, Index::columns));
  EXPECT_TRUE(merges(hard_window, Index::transmits));
}

TEST(Factorized, WindowsAndTransmitApodization) {
  Recipe recipe = drawn_recipe(Geometry::full_matrix, 1);
  recipe.window = Window::tukey;
  expect_accurate(recipe);
  recipe.f_number = 0;
  expect_accurate(recipe);
  for (const Geometry geometry : {Geometry::plane_waves, Geometry::convex_diverging}) {
    recipe = drawn_recipe(geometry, 1);
    recipe.transmit_apodization = true;
    recipe.grid.origin.x += 0.6 * recipe.grid.edges[0].x;
    expect_accurate(recipe);
  }
}

TEST(Factorized, FocusedWaves) {
  Recipe recipe = drawn_recipe(Geometry::plane_waves, 1);
  Group& group = recipe.groups[0];
  Probe probe;
  for (const Receiver& receiver : group.receivers) probe.push_back({receiver.position});
  const Vec3 middle = recipe.grid.position(recipe.grid.voxels() / 2);
  for (Transmit& wave : group.transmits) {
    const int event = wave.event;
    wave =
        point_wave(probe, {probe[event + 8].position.x, 0, middle.z}, 1540 / recipe.pulse.center_frequency);
    wave.event = event;
  }
  recipe.transmit_apodization = true;
  expect_accurate(recipe);
}

TEST(Factorized, TiltedGridsAndThoseThatStartBehindTheProbe) {
  Recipe recipe = drawn_recipe(Geometry::hercules, 1);
  const Grid upright = recipe.grid;
  const glm::dmat3 turn(glm::rotate(glm::dmat4(1), 2.2, glm::normalize(Vec3(1, 2, 0.5))));
  const auto half_diagonal = [](const Grid& grid) {
    return (grid.edges[0] + grid.edges[1] + grid.edges[2]) / 2.0;
  };
  for (Vec3& edge : recipe.grid.edges) edge = turn * edge;
  recipe.grid.origin += half_diagonal(upright) - half_diagonal(recipe.grid);
  expect_accurate(recipe);
  recipe.grid.counts = {90, 70, 1};
  recipe.grid.edges[2] = Vec3(0);
  expect_accurate(recipe);

  recipe = drawn_recipe(Geometry::plane_waves, 1);
  recipe.sampling.start_time = -10 / recipe.pulse.center_frequency;
  recipe.grid.edges[2].z += recipe.grid.origin.z + 1 * mm;
  recipe.grid.origin.z = -1 * mm;
  recipe.grid.counts[2] *= 2;
  expect_accurate(recipe);
}

TEST(Factorized, EchoesMayRunPastBothEndsOfTheTracesAndBeMuted) {
  Recipe recipe = drawn_recipe(Geometry::plane_waves, 1);
  recipe.sampling.start_time = 2.3 * recipe.grid.origin.z / 1540;
  recipe.raw = RawLayout::by_event(SampleKind::float32, true, recipe.raw.events, recipe.raw.channels,
                                   recipe.raw.samples / 3);
  const std::vector<std::byte> frame = band_noise(recipe);
  // The ends are jumps, which no interpolation agrees on.
  const Image image = sum(recipe, frame).images.at(0);
  EXPECT_LT(errors_of(image, recipe, frame).whole_db, -30);
  EXPECT_EQ(image.echo(recipe.grid.voxels() - 1), std::complex<float>());

  recipe = drawn_recipe(Geometry::plane_waves, 1);
  recipe.mute = Mute{2.4 * recipe.grid.origin.z / 1540, 8 / recipe.sampling.rate};
  const std::vector<std::byte> other = band_noise(recipe);
  EXPECT_LT(errors_of(sum(recipe, other).images.at(0), recipe, other).whole_db, -33);
}

TEST(Factorized, AWideBandGetsMoreTapsAndATooWideOneANote) {
  Recipe recipe = drawn_recipe(Geometry::plane_waves, 1);
  recipe.pulse.bandwidth = 0.43 * recipe.sampling.rate;
  EXPECT_THAT(expect_accurate(recipe).report.notes, testing::IsEmpty());
  EXPECT_GT(Factorization(recipe).shape().merge_taps, 7);
  recipe.pulse.bandwidth = 0.8 * recipe.sampling.rate;
  EXPECT_THAT(sum(recipe, band_noise(recipe)).report.notes,
              testing::ElementsAre(testing::HasSubstr("fill so much of the sampled band")));
}

// The largest error where the ideal image, and all within 3 voxels, is that far under its peak.
double ghosts_db(const Image& image, const std::vector<Complex>& ideal, double under) {
  const VoxelBox box = image.shape.grid.box();
  const double peak = std::abs(std::ranges::max(ideal, {}, [](Complex value) { return std::abs(value); }));
  std::vector<bool> bright(ideal.size());
  for (std::size_t voxel = 0; voxel < ideal.size(); ++voxel) {
    if (std::abs(ideal[voxel]) < under * peak) continue;
    const VoxelBox near{box.index(voxel) - 3, glm::ivec3(7)};
    for (std::size_t i = 0; i < near.voxels(); ++i)
      bright[box.voxel(glm::clamp(near.index(i), glm::ivec3(0), box.counts - 1))] = true;
  }
  double largest = 0;
  for (std::size_t voxel = 0; voxel < ideal.size(); ++voxel) {
    if (!bright[voxel]) largest = std::max(largest, std::abs(Complex(image.echo(voxel)) - ideal[voxel]));
  }
  return 20 * std::log10(largest / peak);
}

void expect_faint_ghosts(const Recipe& recipe) {
  const VoxelBox box = recipe.grid.box();
  const auto at = [&](Vec3 part) { return recipe.grid.position(box.voxel(part * Vec3(box.counts))); };
  const std::vector<std::byte> frame = point_echoes(recipe, {at({0.37, 0.56, 0.2}), at({0.8, 0.3, 0.7})});
  const reference::Traces traces = reference::front_end(recipe, frame);
  std::vector<Complex> ideal;
  for (std::size_t voxel = 0; voxel < box.voxels(); ++voxel)
    ideal.push_back(reference::ideal_sum(recipe, traces, recipe.grid.position(voxel)));
  const Image image = sum(recipe, frame).images.at(0);
  const Image direct = sum(recipe, frame, {Algorithm::direct}).images.at(0);
  for (const double under : {1e-2, 1e-3}) {
    EXPECT_LT(ghosts_db(image, ideal, under), ghosts_db(direct, ideal, under) + 6) << under;
  }
}

class Ghosts : public testing::TestWithParam<Geometry> {};

TEST_P(Ghosts, AreAtMostSixDecibelsAboveThoseOfLinearInterpolation) {
  Recipe recipe = drawn_recipe(GetParam(), 1);
  expect_faint_ghosts(recipe);
  recipe.pulse.bandwidth = recipe.sampling.rate / 3;
  expect_faint_ghosts(recipe);
}

INSTANTIATE_TEST_SUITE_P(Factorized, Ghosts,
                         testing::Values(Geometry::plane_waves, Geometry::forces, Geometry::hercules),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace glbeam::test
