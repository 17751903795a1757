// The sort, the percentiles and the brick hierarchy against the CPU.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <random>

#include "core/render/bricks.hpp"
#include "core/render/percentile.hpp"
#include "core/render/sorter.hpp"
#include "tests/render/images.hpp"

namespace glbeam::render {
namespace {

class AtSize : public testing::TestWithParam<int> {
 protected:
  /// A line, or a cube for the largest size. No image is empty: at size 0 it has one voxel, which is zero.
  static Grid grid() {
    return grid_of(GetParam() == 1000000 ? glm::ivec3(100) : glm::ivec3(1, 1, std::max(GetParam(), 1)));
  }
  static std::vector<float> amplitudes() {
    return GetParam() == 0 ? std::vector<float>{0} : random_amplitudes(GetParam(), GetParam() / 4 + 1);
  }
};

INSTANTIATE_TEST_SUITE_P(Passes, AtSize, testing::Values(0, 1, 511, 512, 513, 1000000),
                         testing::PrintToStringParamName());

void expect_sorts(const std::vector<unsigned>& keys) {
  std::vector<std::uint64_t> expected;
  std::vector<glm::uvec2> items;
  for (const unsigned key : keys) {
    // An odd factor gives each item its own second word, in no order.
    items.emplace_back(key, static_cast<unsigned>(items.size()) * 40503U % (1U << 20));
    expected.push_back(std::uint64_t{key} << 32 | items.back().y);
  }
  std::sort(expected.data(), expected.data() + expected.size());

  Sorter sorter(test_device(), keys.size() + 1);
  items.emplace_back(0, 0);  // Beyond the count, so it must stay last.
  expected.push_back(0);
  sorter.items().write(std::as_bytes(std::span(items)));
  const std::array count{static_cast<unsigned>(keys.size())};
  sorter.count().write(std::as_bytes(std::span(count)));
  sorter.sort(512);

  std::vector<std::uint64_t> sorted;
  for (const glm::uvec2& item : sorter.items().read<glm::uvec2>())
    sorted.push_back(std::uint64_t{item.x} << 32 | item.y);
  EXPECT_TRUE(sorted == expected);
  EXPECT_EQ(sorter.count().read<unsigned>().front(), std::min(count[0], 512U));
}

TEST_P(AtSize, SortMatchesTheCpu) {
  std::mt19937 random(1);
  std::vector<unsigned> keys(GetParam());
  // Spread keys, the greatest key, and a cluster of equal ones.
  for (unsigned& key : keys)
    key = std::array<unsigned, 4>{unsigned(random()), ~0U, unsigned(random()),
                                  unsigned(random() % 300)}[random() % 4];
  expect_sorts(keys);
}

TEST(Sort, OrdersEqualKeysByTheirSecondWord) {
  expect_sorts(std::vector<unsigned>(513, 7));
  expect_sorts(std::vector<unsigned>(70001, 7));
}

TEST_P(AtSize, PercentilesAreExact) {
  std::vector<float> values = amplitudes();
  const Envelope envelope = envelope_of(test_device(), grid(), values);
  const auto peak_voxel = std::max_element(values.begin(), values.end()) - values.begin();
  std::sort(values.data(), values.data() + values.size());
  for (const unsigned per_million : {0U, 500000U, 998047U, 1000000U}) {
    const Percentile found = find_percentile(test_device(), envelope, {per_million});
    EXPECT_EQ(found.value, values[std::min(values.size() * per_million / 1000000, values.size() - 1)])
        << per_million;
    EXPECT_EQ(found.peak, values.back());
    EXPECT_EQ(found.peak_voxel, peak_voxel);
    EXPECT_EQ(found.voxels, GetParam());
  }
}

TEST(Percentile, LeavesOutZerosAndWhatTheMaskHides) {
  for (const Device& device : {test_device(), cramped_device()}) {
    const Envelope values = envelope_of(device, grid_of({9, 1, 1}), {0, 9, 1, 0, 5, 3, 7, 0, 0});
    const Envelope mask = envelope_of(device, grid_of({9, 1, 1}), {2, 1, 2, 2, 2, 2, 1, 2, 2});
    EXPECT_EQ(find_percentile(device, values, {}).value, 5);
    EXPECT_EQ(find_percentile(device, values, {.mask = &mask, .mask_floor = 1.5}).value, 3);
    EXPECT_EQ(find_percentile(device, values, {.gain = {1, 0, 0, 0}}).peak_voxel, 6);
  }
}

/// Each node's bounds straight from the voxels that it covers, with one more all round.
std::vector<unsigned> bricks_on_the_cpu(glm::ivec3 counts, const std::vector<float>& amplitudes) {
  std::vector<unsigned> nodes;
  for (int side = 1 << brick_shift;; side *= 2) {
    const glm::ivec3 size = (counts - 1) / side + 1;
    for (int node = 0; node < size.x * size.y * size.z; ++node) {
      const glm::ivec3 first =
          glm::ivec3(node % size.x, node / size.x % size.y, node / size.x / size.y) * side;
      const glm::ivec3 low = glm::max(first - 1, 0);
      const glm::ivec3 high = glm::min(first + side + 1, counts - 1);
      float least = HUGE_VALF;
      float greatest = 0;
      for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
          const float* row = amplitudes.data() + std::ptrdiff_t{counts.x} * (y + counts.y * z);
          const auto [row_least, row_greatest] = std::minmax_element(row + low.x, row + high.x + 1);
          least = std::min(least, *row_least);
          greatest = std::max(greatest, *row_greatest);
        }
      }
      unsigned ceiling = std::bit_cast<unsigned>(greatest) >> 16;
      if (std::bit_cast<float>(ceiling << 16) < greatest) ++ceiling;
      nodes.push_back(std::bit_cast<unsigned>(least) >> 16 | ceiling << 16);
    }
    if (size == glm::ivec3(1)) return nodes;
  }
}

void expect_bricks_fit(const Device& device, const Grid& grid, std::vector<float> amplitudes) {
  // A slope gives every node bounds of its own.
  for (std::size_t voxel = 0; voxel < amplitudes.size(); ++voxel) {
    amplitudes[voxel] *= static_cast<float>(1 + voxel % 97) + static_cast<float>(voxel) / 500;
  }
  const Envelope envelope = envelope_of(device, grid, amplitudes);
  Bricks bricks(device);
  bricks.refit(envelope);
  EXPECT_TRUE(bricks.nodes().read<unsigned>() == bricks_on_the_cpu(envelope.counts(), amplitudes));
}

TEST_P(AtSize, BricksMatchTheCpu) { expect_bricks_fit(test_device(), grid(), amplitudes()); }

TEST(Bricks, FitUnevenAndFoldedVolumes) {
  const Grid grid = grid_of({67, 9, 130});
  expect_bricks_fit(test_device(), grid, random_amplitudes(grid.voxels(), 1000));
  expect_bricks_fit(cramped_device(), grid, random_amplitudes(grid.voxels(), 1000));
}

TEST(Envelope, IsTheMagnitudeOverTheWholeRangeOfAFloat) {
  const Device device = test_device();
  const gl::Buffer values("echoes",
                          std::vector<float>{3, -4, 3e30F, 4e30F, -3e-30F, 4e-30F, NAN, 0, 0, -INFINITY});
  Envelope envelope(device);
  envelope.set({grid_of({5, 1, 1})}, values.view());
  const std::vector<float> amplitudes = envelope.download();
  const std::vector<float> expected{5, 5e30F, 5e-30F, 0, 0};
  for (std::size_t voxel = 0; voxel < expected.size(); ++voxel)
    EXPECT_FLOAT_EQ(amplitudes[voxel], expected[voxel]);
}

TEST(Envelope, TakesAnImageOfMoreThan128Mebibytes) {
  Device device = test_device();
  device.limits.texture_3d_side = envelope_fold;
  std::vector<float> amplitudes(std::size_t{2100} * 8001, 1);
  amplitudes.back() = 2;
  const Envelope envelope = envelope_of(device, grid_of({2100, 1, 8001}), amplitudes);
  EXPECT_TRUE(envelope.download() == amplitudes);
  EXPECT_EQ(envelope.sample({{2099, 8000, 0, 0}, {2098.5, 8000, 0, 0}}), (std::vector<float>{2, 1.5}));
}

}  // namespace
}  // namespace glbeam::render
