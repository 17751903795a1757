#include <gmock/gmock.h>

#include <numeric>

#include "core/stages/ulm/track_map.hpp"

namespace glbeam {
namespace {

using testing::ElementsAre;

/// Voxels are 1 mm along the first index and 2 mm along the second.
const Tracking small_tracking{.counts = {21, 11, 1},
                              .steps = {Vec3(1e-3, 0, 0), Vec3(0, 0, 2e-3), Vec3(0)},
                              .link_distance = 2e-3,
                              .min_length = 3,
                              .smoothing = 5,
                              .scale = 4};

TEST(Tracks, BubblesThatPassEachOtherKeepTheirTracks) {
  // After they have passed, each is nearer to where the other was.
  std::vector<Spot> spots;
  for (std::size_t frame = 0; frame < 8; ++frame) {
    const float way = 1.5F * static_cast<float>(frame) - 5.25F;
    spots.push_back({frame, {10 + way, 5, 0}});
    spots.push_back({frame, {10 - way, 5.1F, 0}});
  }
  const std::vector<int> numbers = track_numbers(small_tracking, spots);
  for (std::size_t spot = 0; spot < spots.size(); ++spot) EXPECT_EQ(numbers[spot], spot % 2);
}

TEST(Tracks, AGapOrALeapEndsOneAndShortOnesDoNotCount) {
  const std::vector<Spot> spots{{0, {1, 1, 0}}, {1, {2, 1, 0}},    {2, {3, 1, 0}},       {4, {4, 1, 0}},
                                {5, {5, 1, 0}}, {6, {5, 2.1F, 0}}, {7, {6.9F, 2.1F, 0}}, {8, {7, 3, 0}}};
  EXPECT_THAT(track_numbers(small_tracking, spots), ElementsAre(0, 0, 0, -1, -1, 1, 1, 1));
}

TEST(Tracks, EachCountsOnceInACellHoweverSlowAndHoweverPortioned) {
  std::vector<Spot> spots;
  for (std::size_t frame = 0; frame <= 100; ++frame)
    spots.push_back({frame, {5 + 0.1F * static_cast<float>(frame), 4, 0}});
  for (std::size_t frame = 0; frame <= 10; ++frame)
    spots.push_back({101 + frame, {static_cast<float>(10 + frame), 4, 0}});
  TrackMap whole(small_tracking);
  whole.add(spots);
  const std::vector<float> density = whole.values(UlmMap::density, 1000);
  const std::vector<float> speed = whole.values(UlmMap::speed, 1000);
  constexpr std::size_t row = 16UL * 81;
  EXPECT_EQ(whole.track_count(), 2U);
  EXPECT_EQ(std::accumulate(density.begin(), density.end(), 0.0F), 2 * 41);
  EXPECT_THAT((std::array{density[row + 19], density[row + 20], density[row + 50], density[row + 80]}),
              ElementsAre(0, 1, 2, 1));
  EXPECT_NEAR(speed[row + 20], 0.1, 1e-4);
  EXPECT_NEAR(speed[row + 50], 0.55, 1e-4);
  EXPECT_NEAR(speed[row + 80], 1, 1e-4);

  TrackMap grown(small_tracking);
  for (const Spot& spot : spots) {
    grown.add({&spot, 1});
    static_cast<void>(grown.values(UlmMap::density, 1000));
  }
  EXPECT_EQ(grown.values(UlmMap::density, 1000), density);
  EXPECT_EQ(grown.values(UlmMap::speed, 1000), speed);
}

}  // namespace
}  // namespace glbeam
