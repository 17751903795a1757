#include "core/render/bricks.hpp"

#include <algorithm>

namespace glbeam::render {

void Bricks::refit(const Envelope& envelope) {
  const auto tier_nodes = [&](int tier) {
    const glm::ivec3 size = ((envelope.counts() - 1) >> std::min(brick_shift + tier, 30)) + 1;
    return size.x * size.y * size.z;
  };
  std::vector<int> tier_starts{0, tier_nodes(0)};
  for (top_tier_ = 0; tier_nodes(top_tier_) > 1; ++top_tier_) {
    tier_starts.push_back(tier_starts.back() + tier_nodes(top_tier_ + 1));
  }
  node_count_ = tier_starts.back();
  reserve(nodes_, "bricks", node_count_ * sizeof(unsigned));

  const auto in_rows = [](int groups) {
    const int rows = groups_for(groups, 65535);
    return glm::ivec3(groups_for(groups, rows), rows, 1);
  };
  envelope.texture().bind_sampler(BoundBricksShader::envelope_binding);
  nodes().bind(BoundBricksShader::bricks_binding);
  device_.run(BoundBricksShader{.storage = envelope.layout()}, {.counts = envelope.counts()},
              in_rows(tier_nodes(0)));
  nodes().bind(RefitBricksShader::bricks_binding);
  for (int tier = 0; tier < top_tier_; tier += brick_tiers_per_pass) {
    device_.run(RefitBricksShader{},
                {.counts = envelope.counts(),
                 .first_tier = tier,
                 .first_node = tier_starts[tier],
                 .top_tier = top_tier_},
                in_rows(tier_nodes(tier + brick_tiers_per_pass)));
  }
}

}  // namespace glbeam::render
