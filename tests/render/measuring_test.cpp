#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/render/images.hpp"

namespace glbeam::render {
namespace {

TEST(Profile, HasItsPeaksWidthUnlessItEndsFirst) {
  const Grid grid = Grid::from_axes({-3e-3, 3e-3, 121}, {0, 0, 1}, {8e-3, 12e-3, 81});
  Renderer renderer = renderer_of(grid, gaussian({1e-3, 0, 10e-3}, Vec3(0.9e-3), 1000));
  const Vec3 start(-2e-3, 0, 10e-3);
  const auto [first, last] =
      half_amplitude_span(renderer.profile(start, {3e-3, 0, 10e-3}, 400), start).value();
  EXPECT_NEAR(first, 2.55e-3, 2e-6);
  EXPECT_NEAR(last, 3.45e-3, 2e-6);
  EXPECT_FALSE(half_amplitude_span(renderer.profile(start, {1.4e-3, 0, 10e-3}, 400), start));
}

TEST(RegionLevel, OfSpeckleDeviatesAsTheoryHasIt) {
  std::vector<float> rayleigh(100000);
  for (std::size_t i = 0; i < rayleigh.size(); ++i)
    rayleigh[i] = 10 * static_cast<float>(std::sqrt(-std::log((static_cast<double>(i) + 0.5) / 1e5)));
  EXPECT_NEAR(level_of(rayleigh).value().mean_db, 20, 0.01);
  EXPECT_NEAR(level_of(rayleigh).value().deviation_db, 5.57, 0.01);
}

TEST(RegionLevel, ARectangleInAVolumeHoldsOneLayer) {
  const Grid grid = Grid::from_axes({-2e-3, 2e-3, 41}, {-2e-3, 2e-3, 41}, {8e-3, 12e-3, 41});
  Renderer renderer = renderer_of(grid, [](const Vec3& at) { return std::pow(10.0, at.y * 1e3); });
  const RegionLevel level =
      renderer.level(Region::rectangle({0, 1.02e-3, 10e-3}, {0.55e-3, 0.05e-3, 0.25e-3})).value();
  EXPECT_EQ(level.voxels, 11 * 5);
  EXPECT_NEAR(level.mean_db, 20, 0.01);
}

TEST(Histogram, CountsBrightnessAsItIsShown) {
  const Grid grid = Grid::from_axes({-2e-3, 2e-3, 40}, {-2e-3, 2e-3, 40}, {8e-3, 12e-3, 40});
  Renderer renderer = renderer_of(grid, [](const Vec3& at) { return at.x < -1e-3 ? 0.1 : 0.01; });
  const std::vector<int> counts = renderer.histogram({.white_level = 5, .dynamic_range = 50}, 7);
  EXPECT_EQ(counts.at(0) + counts.at(3), 16384);
  EXPECT_NEAR(counts.at(3), 4096, 100);
}

TEST(Targets, HaveTheirTruePositionLevelAndWidths) {
  const Grid grid = Grid::from_axes({-3e-3, 3e-3, 41}, {-2e-3, 2e-3, 33}, {8e-3, 12e-3, 51});
  const Vec3 widths(0.9e-3, 0.7e-3, 0.5e-3);
  const std::array<Vec3, 2> centres{Vec3(1.23e-3, -0.81e-3, 9.07e-3), Vec3(-1.57e-3, 0.94e-3, 10.93e-3)};
  const Field first = gaussian(centres[0], widths, 1000);
  const Field second = gaussian(centres[1], widths, 100);
  const std::vector<Target> targets =
      renderer_of(grid, [&](const Vec3& at) { return first(at) + second(at); }).targets();
  ASSERT_EQ(targets.size(), 2);
  for (int rank = 0; rank < 2; ++rank) {
    EXPECT_LT(glm::distance(targets[rank].position, centres[rank]), 1e-7);
    EXPECT_NEAR(targets[rank].level_db, 60 - 20 * rank, 0.01);
    for (int axis = 0; axis < 3; ++axis)
      EXPECT_NEAR(targets[rank].widths[axis].value() / widths[axis], 1, 0.01);
  }
}

TEST(Targets, NameWidthsByDirectionAndLeaveOutThoseThatTheGridCuts) {
  const Grid depth_first{.origin = {0, -2e-3, 8e-3},
                         .edges = {Vec3(0, 0, 4e-3), Vec3(0, 4e-3, 0), Vec3(0)},
                         .counts = {81, 41, 1}};
  const Target target =
      renderer_of(depth_first, gaussian({0, 1.8e-3, 10e-3}, {1, 1e-3, 0.5e-3}, 1)).targets().at(0);
  EXPECT_FALSE(target.widths[0]);
  EXPECT_FALSE(target.widths[1]);
  EXPECT_NEAR(target.widths[2].value(), 0.5e-3, 5e-6);
}

TEST(Targets, AreTheBrightestMaximaHoweverTheWorkIsSplit) {
  // Isolated voxels, which the fit leaves as they are, with many of equal height.
  const Grid grid = grid_of({61, 1, 83});
  std::vector<float> amplitudes = random_amplitudes(grid.voxels(), 40);
  std::vector<std::size_t> maxima;
  for (std::size_t voxel = 0; voxel < amplitudes.size(); ++voxel) {
    if (voxel % 61 % 2 == 0 && voxel / 61 % 2 == 0) {
      maxima.push_back(voxel);
    } else {
      amplitudes[voxel] = 0;
    }
  }
  std::stable_sort(maxima.begin(), maxima.end(),
                   [&](std::size_t a, std::size_t b) { return amplitudes[a] > amplitudes[b]; });
  for (const Device& device : {test_device(), cramped_device()}) {
    Renderer renderer(*device.programs, device.limits);
    renderer.set_image({grid}, echo_buffer(amplitudes).view());
    const std::vector<Target> targets = renderer.targets(100);
    ASSERT_EQ(targets.size(), 100);
    for (std::size_t rank = 0; rank < targets.size(); ++rank) {
      EXPECT_LT(glm::distance(targets[rank].position, grid.position(maxima[rank])), 1e-9) << rank;
    }
  }
}

TEST(Targets, CountAPlateauOnceAndZerosNever) {
  EXPECT_EQ(renderer_of(grid_of({9, 1, 9}), [](const Vec3&) { return 1; }).targets().size(), 1);
  EXPECT_TRUE(renderer_of(grid_of({9, 1, 9}), [](const Vec3&) { return 0; }).targets().empty());
}

TEST(Readings, FollowASkewedGrid) {
  const Grid grid{.origin = {-4e-3, -3e-3, 5e-3},
                  .edges = {Vec3(8e-3, 1e-3, 0), Vec3(-1e-3, 6e-3, 1e-3), Vec3(1e-3, 0, 9e-3)},
                  .counts = {11, 7, 13}};
  const Field slope = [](const Vec3& at) { return 10 + glm::dot(at, {700, -300, 500}); };
  Renderer renderer = renderer_of(grid, slope);
  const std::vector<Reading> profile = renderer.profile({-1e-3, 0, 7e-3}, {2e-3, 1e-3, 13e-3}, 20);
  ASSERT_EQ(profile.size(), 20);
  for (const Reading& reading : profile)
    EXPECT_NEAR(reading.level_db, 20 * std::log10(slope(reading.position)), 1e-4);
  EXPECT_FALSE(renderer.reading({0, 0, 1e-3}));
}

TEST(Readings, OfPowerAreTenTimesItsLogarithm) {
  const Device device = test_device();
  Renderer renderer(*device.programs, device.limits);
  renderer.set_image({grid_of({2, 1, 2}), Quantity::power},
                     gl::Buffer("power", std::vector<float>(4, 1000)).view());
  EXPECT_NEAR(renderer.reading(Vec3(0)).value().level_db, 30, 1e-4);
  EXPECT_EQ(renderer.resolved({}).white_level, 30);
}

TEST(Regions, HoldTheVoxelsWithinTheirRadius) {
  Renderer renderer = renderer_of(grid_of({101, 1, 51}), [](const Vec3& at) { return at.x < 5e-3 ? 1 : 10; });
  const Region dark{{2e-3, 0, 2e-3}, 1.001e-3};
  const Contrast contrast = renderer.contrast(dark, {{10e-3, 0, 0}, 0.101e-3}).value();
  EXPECT_EQ(contrast.voxels, (std::array<std::size_t, 2>{317, 3}));
  EXPECT_NEAR(contrast.contrast_db, -20, 1e-6);
  EXPECT_EQ(contrast.gcnr, 1);
  EXPECT_FALSE(renderer.contrast(dark, {{1, 0, 0}, 1e-3}));
}

}  // namespace
}  // namespace glbeam::render
