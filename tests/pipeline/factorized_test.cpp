// The factorized sum under the stages that follow it.
#include <gmock/gmock.h>

#include "tests/pipeline/support.hpp"

namespace glbeam::test {
namespace {

constexpr int blood_frames = 37;

Settings fine_power(Algorithm algorithm) {
  return {
      .beamform = {.x = Axis{-2 * mm, 2 * mm, 81}, .z = Axis{6 * mm, 14 * mm, 161}, .algorithm = algorithm},
      .doppler = {.mode = Mode::power, .clutter_filter = ClutterFilter::svd, .clutter_cutoff = 3}};
}

TEST(FactorizedDoppler, KeepsTheContrastOfBloodSixtyDecibelsUnderTissue) {
  const auto source = tissue_and_blood(blood_frames, 60);
  const auto contrast_db = [&](Algorithm algorithm) {
    const Image power = images_of(source, fine_power(algorithm)).at(0);
    return layer_contrast_db(power.shape.grid, power.values);
  };
  const double direct = contrast_db(Algorithm::direct);
  EXPECT_GT(direct, 20);
  EXPECT_NEAR(contrast_db(Algorithm::factorized), direct, 1);
}

TEST(FactorizedDoppler, SlabsGiveTheSameImage) {
  const auto source = tissue_and_blood(blood_frames, 30);
  DeviceLimits tight = gpu().limits();
  tight.memory_bytes = 3 << 20;  // The ensemble alone takes more.
  const Settings settings = fine_power(Algorithm::factorized);
  EXPECT_LT(difference_db(images_of(source, settings, tight).at(0), images_of(source, settings).at(0)), -70);
}

TEST(FactorizedPipeline, KeepsItsDelaysForLaterFramesButNotForAnotherSoundSpeed) {
  const auto source = tissue_and_blood(2, 0);
  Settings settings{.beamform = fine_power(Algorithm::factorized).beamform};
  Pipeline pipeline(gpu().programs, gpu().limits());
  for (const double speed : {1540.0, 1500.0}) {
    settings.beamform.sound_speed = speed;
    pipeline.configure(source, settings);
    const std::vector<Image> expected = images_of(source, settings);
    for (const std::size_t frame : {0, 1})
      EXPECT_LT(difference_db(download(pipeline.compute(frame).value()), expected.at(frame)), -100);
  }
}

}  // namespace
}  // namespace glbeam::test
