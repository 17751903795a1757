#include <gtest/gtest.h>

#include <random>

#include "core/stages/ulm/reference.hpp"
#include "core/stages/ulm/spot_finder.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam {
namespace {

using SpotFrame = std::vector<std::complex<float>>;

/// Tilted Gaussians of `width` voxels, of amplitude `unit`, in noise.
SpotFrame frame_with(const SpotSearch& search, const std::vector<Vec3>& centres, double width, double noise,
                     double unit, std::mt19937& engine) {
  const VoxelBox grid{.counts = search.counts};
  std::normal_distribution<double> normal;
  SpotFrame frame;
  for (std::size_t voxel = 0; voxel < grid.voxels(); ++voxel) {
    Complex value = noise * Complex{normal(engine), normal(engine)};
    for (const Vec3& centre : centres) {
      const Vec3 at = (Vec3(grid.index(voxel)) - centre) / width;
      value += std::polar(std::exp(-(glm::dot(at, at) + 0.5 * at.x * at.y - 0.3 * at.y * at.z) / 2), at.y);
    }
    frame.emplace_back(value * unit);
  }
  frame.resize(frame.size() + 31 - (frame.size() + 31) % 32);  // As batches are aligned.
  return frame;
}

SpotFinder::Found found_in(const SpotSearch& search, const std::vector<SpotFrame>& frames) {
  Executor executor(test::gpu().programs, test::gpu().limits());
  Graph graph;
  for (const SpotFrame& frame : frames) graph.append("frames", frame);
  BufferSet buffers(executor);
  buffers.assign(graph.buffers);
  const auto count = static_cast<int>(frames.size());
  const ImageShape shape{{.counts = {search.counts.x, search.counts.y, search.counts.z}}};
  SpotFinder finder(executor, search, count);
  // In two parts, of which the second starts within its batch.
  Batch batch{0, {{shape, {"frames"}}}, 1, frames.front().size() * sizeof(glm::vec2)};
  finder.add(batch, 0);
  batch.count = count;
  if (count > 1) finder.add(batch, 1);
  return finder.find();
}

struct SpotCase {
  SpotSearch search;
  double width = 1;
  double unit = 1;
};

TEST(Spots, TheGpuAgreesWithFloat64) {
  std::mt19937 engine(1);
  std::uniform_real_distribution<double> fraction;
  for (const auto& [search, width, unit] : {SpotCase{{{71, 53, 1}, {4, 4, 0}}, 0.9, 1e-25},
                                            SpotCase{{{150, 124, 1}, {4, 4, 0}, {2, 1, 1}}, 4.5, 1e25},
                                            SpotCase{{{41, 37, 1}, {1, 2, 0}, {1, 1, 1}, -17.0}, 1.2},
                                            SpotCase{{{43, 39, 41}, {4, 4, 4}}, 2.6}}) {
    std::vector<SpotFrame> frames;
    std::vector<Spot> expected;
    for (std::size_t frame = 0; frame < 5; ++frame) {
      std::vector<Vec3> centres(12);
      for (Vec3& centre : centres)
        centre = Vec3{fraction(engine), fraction(engine), fraction(engine)} * Vec3(search.counts - 1);
      frames.push_back(frame_with(search, centres, width, 0.05, unit, engine));
      std::vector<double> amplitudes;
      for (std::size_t voxel = 0; voxel < search.voxels(); ++voxel)
        amplitudes.push_back(std::abs(Complex(frames.back()[voxel])));
      for (const Vec3& index : reference::find_spots(search, amplitudes)) expected.push_back({frame, index});
    }
    const std::vector<Spot> spots = found_in(search, frames).spots;
    EXPECT_GT(expected.size(), 25U);
    ASSERT_EQ(spots.size(), expected.size());
    float worst = 0;
    for (std::size_t spot = 0; spot < spots.size(); ++spot) {
      EXPECT_EQ(spots[spot].frame, expected[spot].frame);
      worst = std::max(worst, glm::distance(spots[spot].index, expected[spot].index));
    }
    EXPECT_LT(worst, 1e-3);
    RecordProperty("worst_voxels_" + std::to_string(search.counts.x), std::to_string(worst));
    EXPECT_EQ(found_in(search, frames).spots, spots);
  }
}

TEST(Spots, ACleanGaussianIsFoundExactlyAmongFaultyVoxels) {
  std::mt19937 engine(1);
  for (const SpotSearch& search : {SpotSearch{{15, 15, 1}, {2, 2, 0}, {1, 1, 1}, -20.0},
                                   SpotSearch{{15, 15, 15}, {1, 1, 1}, {1, 1, 1}, -20.0}}) {
    const Vec3 centre(7.5, 6.8, search.dimensions() == 3 ? 7.3 : 0);
    SpotFrame frame = frame_with(search, {centre}, 1.5, 0, 1, engine);
    frame[2 * 15 + 2] = NAN;
    frame[12 * 15 + 12] = INFINITY;
    const std::vector<Spot> spots = found_in(search, {frame}).spots;
    ASSERT_EQ(spots.size(), 1U);
    EXPECT_LT(glm::distance(Vec3(spots[0].index), centre), 1e-4);
  }
}

TEST(Spots, NoiseAndSilenceHoldHardlyAny) {
  std::mt19937 engine(1);
  const SpotSearch search{{256, 256, 1}, {4, 4, 0}};
  EXPECT_LT(found_in(search, {frame_with(search, {}, 1, 1, 1, engine)}).spots.size(), 5U);
  EXPECT_TRUE(found_in(search, {frame_with(search, {}, 1, 0, 1, engine)}).spots.empty());
}

}  // namespace
}  // namespace glbeam
