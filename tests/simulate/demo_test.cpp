#include "core/simulate/demo.hpp"
#include "core/schemes/resolve.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/model/error.hpp"
#include "core/schemes/waves.hpp"
#include "tests/simulate/experiments/experiment.hpp"

namespace glbeam::test {
namespace {

std::vector<std::byte> demo_frame(Source& source, std::size_t index) {
  std::vector<std::byte> frame(source.acquisition().raw.frame_bytes());
  source.read(index, frame);
  return frame;
}

TEST(Demos, FireEveryCountThatTheyOffer) {
  for (const simulate::DemoInfo& demo : simulate::demos()) {
    const std::vector<int>& counts = demo.transmit_counts;
    for (const simulate::DemoSize size : {simulate::DemoSize::small, simulate::DemoSize::large}) {
      const int usual = simulate::open_demo(demo.name, std::nullopt, size)->acquisition().raw.events;
      EXPECT_TRUE(std::ranges::binary_search(counts, usual)) << demo.name;
      for (const int count : {counts.front(), counts[counts.size() / 2], counts.back()}) {
        const auto source = simulate::open_demo(demo.name, count, size);
        validate(source->acquisition());
        EXPECT_EQ(resolve(source->acquisition(), {.transmits = count}).raw.events, count) << demo.name;
      }
    }
    EXPECT_THROW(simulate::open_demo(demo.name, counts.back() + 1), InputError);
  }
  EXPECT_THROW(simulate::open_demo("forces", 7), InputError);
  EXPECT_THROW(simulate::open_demo("none"), InputError);
}

TEST(Demos, MoveAndAreTheSameInAnyOrder) {
  const auto source = simulate::open_demo("hercules", 8);
  std::vector<std::byte> last = demo_frame(*source, source->frame_count() - 1);
  for (std::size_t index = 0; index < source->frame_count(); ++index) {
    std::vector<std::byte> frame = demo_frame(*source, index);
    EXPECT_TRUE(frame != last) << index;
    last = std::move(frame);
  }
  EXPECT_TRUE(demo_frame(*source, 17) == demo_frame(*simulate::open_demo("hercules", 8), 17));
}

TEST(Demos, ForcesHasAWireInSpeckleAndADarkCyst) {
  const auto source = simulate::open_demo("forces");
  const Imager image(source->acquisition(), demo_frame(*source, 0));
  const auto mean_round = [&](double x, double z) {
    double sum = 0;
    for (int k = 0; k < 60; ++k)
      sum += image.magnitude(Vec3(x, 0, z) * mm + steering(2.4 * k) * (0.18 * mm * std::sqrt(k)));
    return sum / 60;
  };
  const Vec3 middle_wire(0, 0, 15 * mm);
  const double speckle = mean_round(-4.3, 19.6);
  EXPECT_LT(glm::distance(image.peak_near(middle_wire), middle_wire), wavelength / 4);
  EXPECT_GT(decibels(image.magnitude(middle_wire) / speckle), 15);
  EXPECT_LT(decibels(mean_round(-4.3, 15) / speckle), -20);
}

}  // namespace
}  // namespace glbeam::test
