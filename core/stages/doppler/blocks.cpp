#include "core/stages/doppler/blocks.hpp"

#include <cmath>

#include "core/model/arithmetic.hpp"

namespace glbeam {

Blocks overlapping_blocks(const Grid& grid, int side) {
  Blocks all{{{}}};
  for (int index = 0; index < 3; ++index) {
    const int count = grid.counts.at(index);
    const int size = std::min(side, count);
    const int gaps = divide_up(count - size, std::max(size / 2, 1));
    const auto start_of = [&](int place) {
      return static_cast<int>(1LL * place * (count - size) / std::max(gaps, 1));
    };
    const auto window = [&](int voxel) { return std::pow(std::sin(pi * (voxel + 0.5) / size), 2); };
    std::vector<double> totals(count);
    for (int place = 0; place <= gaps; ++place) {
      for (int voxel = 0; voxel < size; ++voxel) totals[start_of(place) + voxel] += window(voxel);
    }
    const std::vector<Blocks::Block> so_far = std::exchange(all.blocks, {});
    for (int place = 0; place <= gaps; ++place) {
      for (Blocks::Block block : so_far) {
        block.box.first[index] = start_of(place);
        block.box.counts[index] = size;
        block.first_shares[index] = static_cast<int>(all.shares.size());
        all.blocks.push_back(block);
      }
      for (int voxel = 0; voxel < size; ++voxel)
        all.shares.push_back(static_cast<float>(window(voxel) / totals[start_of(place) + voxel]));
    }
  }
  return all;
}

}  // namespace glbeam
