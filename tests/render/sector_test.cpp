// Images on sectors, against the fields that they were sampled from and against fine boxes.
#include <gtest/gtest.h>

#include <cmath>

#include "core/model/error.hpp"
#include "core/render/colors.hpp"
#include "core/render/view_geometry.hpp"
#include "tests/render/images.hpp"

namespace glbeam::render {
namespace {

const Vec3 sector_apex(1e-3, 0, -10e-3);

Grid sector_of(const Axis& azimuth, const Axis& elevation, const Axis& distance) {
  Grid grid = Grid::from_axes(azimuth, elevation, distance);
  grid.apex = sector_apex;
  return grid;
}

const Grid fan = sector_of({-0.5, 0.7, 161}, {}, {15e-3, 50e-3, 281});
const Grid pyramid = sector_of({-0.5, 0.6, 45}, {-0.3, 0.4, 33}, {15e-3, 40e-3, 51});
const std::vector<Grid> drawn_sectors{fan, pyramid, sector_of({0.7, -0.5, 81}, {}, {50e-3, 15e-3, 71}),
                                      sector_of({0.3, 0.3, 1}, {-0.3, 0.4, 61}, {15e-3, 40e-3, 51}),
                                      sector_of({-pi, pi, 361}, {}, {10e-3, 20e-3, 21})};
const Field ramp = [](const Vec3& at) { return 600 + glm::dot(at, {8e3, 5e3, -4e3}); };

/// How far within a sector's sides and ends a point lies, in metres.
double clearance(const Grid& sector, const Vec3& point) {
  const Vec3 offset = point - sector_apex;
  const double distance = glm::length(offset);
  const Vec3 at(std::atan2(offset.x, offset.z), std::asin(offset.y / distance), distance);
  double least = HUGE_VAL;
  for (int part = 0; part < 3; ++part) {
    const double half = sector.edges.at(part)[part] / 2;
    const double margin = std::abs(half) - std::abs(at[part] - sector.origin[part] - half);
    if (half != 0) least = std::min(least, margin * (part < 2 ? distance : 1));
  }
  return least;
}

Color sector_pixel(const Picture& picture, Pixel pixel) {
  const std::size_t at =
      4 * (static_cast<std::size_t>(pixel.y) * picture.width + static_cast<std::size_t>(pixel.x));
  return {picture.rgba.at(at), picture.rgba.at(at + 1), picture.rgba.at(at + 2), picture.rgba.at(at + 3)};
}

void expect_ramp_within(Renderer& renderer, const Grid& sector) {
  DisplaySettings settings{
      .white_level = 66, .depth_gain = 1, .compression = Compression::linear, .width = 200};
  set_crosshair(settings, {0, 2e-3, 20e-3});
  const Picture picture = take_picture(renderer, settings);
  const Slice slice(renderer.shape().grid, settings, {picture.width, picture.height});
  std::array<int, 2> seen{};
  for (int pixel = 0; pixel < picture.width * picture.height; ++pixel) {
    const Pixel middle = Pixel(glm::ivec2(pixel % picture.width, pixel / picture.width)) + 0.5;
    const Vec3 point = slice.world(middle);
    const double inside = clearance(sector, point);
    if (std::abs(inside) < slice.pixel_size) continue;
    const Color color = sector_pixel(picture, middle);
    ++seen.at(inside > 0 ? 1 : 0);
    if (inside < 0) {
      ASSERT_EQ(color.blue, background.blue) << pixel;
    } else {
      ASSERT_NEAR(color.blue, 255 * ramp(point) * std::pow(10, (point.z * 100 - 66) / 20), 0.7) << pixel;
    }
  }
  EXPECT_GT(std::min(seen[0], seen[1]), 3000);
}

TEST(Sectors, AreDrawnInPlaceOnThePlainBackground) {
  for (const Device& device : {test_device(), cramped_device()}) {
    for (const Grid& sector : drawn_sectors) {
      Renderer renderer = renderer_of(sector, ramp, device);
      expect_ramp_within(renderer, sector);
      Renderer frozen = renderer.frozen();
      expect_ramp_within(frozen, sector);
    }
  }
}

TEST(Sectors, CropABoxUntilTheNextImage) {
  const Grid box = Grid::from_axes({-30e-3, 40e-3, 71}, {}, {0, 45e-3, 46});
  Renderer renderer = renderer_of(box, ramp);
  const Vec3 corner(-25e-3, 0, 5e-3);
  renderer.crop(fan);
  expect_ramp_within(renderer, fan);
  EXPECT_FALSE(renderer.reading(corner));
  EXPECT_FALSE(renderer.contrast({corner, 3e-3}, {{0, 0, 20e-3}, 3e-3}));
  renderer.set_image({box}, echo_buffer(sampled(box, ramp)).view());
  EXPECT_TRUE(renderer.reading(corner));
}

TEST(Sectors, AreReadOnlyWhereTheyHaveData) {
  for (const Grid& sector : drawn_sectors) {
    Renderer renderer = renderer_of(sector, ramp);
    const Grid& box = renderer.shape().grid;
    const Vec3 from = box.position(0);
    const Vec3 to = box.position(box.voxels() - 1);
    std::size_t inside = 0;
    for (int point = 0; point < 98; ++point)
      inside += clearance(sector, glm::mix(from, to, point / 97.0)) > 0 ? 1 : 0;
    const std::vector<Reading> profile = renderer.profile(from, to, 98);
    EXPECT_EQ(profile.size(), inside);
    EXPECT_GT(inside, 20);
    EXPECT_LT(inside, 90);
    for (const Reading& reading : profile)
      EXPECT_NEAR(reading.level_db, 20 * std::log10(ramp(reading.position)), 0.01);
  }
}

TEST(Sectors, GiveATargetsPlaceAndWidthsInMetres) {
  const Grid fine = sector_of({0.2, 0.6, 41}, {0.3, 0.7, 37}, {25e-3, 35e-3, 51});
  const Vec3 centre = sector_apex + 30.07e-3 * sector_direction(0.413, 0.508);
  Renderer renderer = renderer_of(fine, gaussian(centre, Vec3(2e-3), 1000));
  const Target target = renderer.targets().at(0);
  EXPECT_LT(glm::distance(target.position, centre), 5e-6);
  EXPECT_NEAR(target.level_db, 60, 0.01);
  for (const auto& width : target.widths) EXPECT_NEAR(width.value(), 2e-3, 2e-5);
  EXPECT_LT(glm::distance(crosshair(renderer.shape().grid, renderer.resolved({})), centre), 0.3e-3);
}

TEST(Sectors, HaveTheContrastOfTheirVoxelsWithinEachRegion) {
  for (const Grid& sector : drawn_sectors) {
    const glm::ivec3 counts = sector.box().counts;
    const std::array regions{Region{sector.position(sector.box().voxel(counts / 8)), 4.01e-3},
                             Region{sector.position(sector.box().voxel(counts * 2 / 3)), 3.01e-3}};
    std::array<std::vector<float>, 2> amplitudes;
    for (const Vec3& point : sector.positions()) {
      for (int region = 0; region < 2; ++region) {
        if (glm::distance(point, regions.at(region).centre) <= regions.at(region).radius)
          amplitudes.at(region).push_back(static_cast<float>(ramp(point)));
      }
    }
    const Contrast expected = contrast_between(amplitudes[0], amplitudes[1]).value();
    const Contrast found = renderer_of(sector, ramp).contrast(regions[0], regions[1]).value();
    EXPECT_EQ(found.voxels, expected.voxels);
    EXPECT_NEAR(found.contrast_db, expected.contrast_db, 1e-4);
  }
}

TEST(Sectors, TakeTheirWhiteLevelAfterDepthGain) {
  // The gain undoes this everywhere, but only if it follows z and not the distance.
  const Field fading = [](const Vec3& at) { return 1000 * std::pow(10, -3 * at.z * 100 / 20); };
  for (const Grid& sector : drawn_sectors)
    EXPECT_NEAR(renderer_of(sector, fading).resolved({.depth_gain = 3}).white_level.value(), 60, 0.01);
}

TEST(Sectors, ShowTheirValuesOnThePlanesOfAVolume) {
  Renderer renderer = renderer_of(pyramid, ramp);
  DisplaySettings settings{
      .white_level = 60, .compression = Compression::linear, .view = View::planes, .width = 240};
  set_crosshair(settings, {0, 2e-3, 20e-3});
  const Picture picture = take_picture(renderer, settings);
  int wrong = 0;
  int seen = 0;
  for (int pixel = 0; pixel < picture.width * picture.height; ++pixel) {
    const Pixel middle = Pixel(glm::ivec2(pixel % picture.width, pixel / picture.width)) + 0.5;
    const auto hit = pick_plane(renderer.shape().grid, settings, {picture.width, picture.height}, middle);
    const Color color = sector_pixel(picture, middle);
    // Outlines are not grey.
    if (!hit || clearance(pyramid, hit->point) < 1e-4 || color.red != color.blue) continue;
    ++seen;
    if (std::abs(color.red - 0.255 * ramp(hit->point)) > 2) ++wrong;
  }
  EXPECT_GT(seen, 3000);
  EXPECT_LT(wrong, seen / 200);
}

TEST(Sectors, ShowATargetInPlaceAlongRays) {
  const Vec3 centre = sector_apex + 30e-3 * sector_direction(0.35, -0.1);
  Renderer renderer = renderer_of(pyramid, gaussian(centre, Vec3(2.5e-3), 1000));
  for (const View view : {View::mip, View::volume}) {
    const DisplaySettings settings{.dynamic_range = 20, .view = view, .opacity = 1, .width = 240};
    const Picture picture = take_picture(renderer, settings);
    const Camera camera(renderer.shape().grid, settings, {picture.width, picture.height});
    Vec3 sum(0);
    for (int pixel = 0; pixel < picture.width * picture.height; ++pixel) {
      const Pixel middle = Pixel(glm::ivec2(pixel % picture.width, pixel / picture.width)) + 0.5;
      const Color color = sector_pixel(picture, middle);
      if (color.red == color.blue && color.red > 30) sum += Vec3(middle, 1);
    }
    EXPECT_LT(glm::distance(Pixel(sum) / sum.z, camera.pixel(centre)), 1.5) << name_of(view);
  }
}

TEST(Sectors, ShowFlowAndCoherenceInPlace) {
  const Device device = test_device();
  const Vec3 vessel = sector_apex + 35e-3 * sector_direction(0.5, 0);
  const gl::Buffer blob("blob", sampled(fan, gaussian(vessel, Vec3(4e-3), 1)));
  const gl::Buffer velocity("velocity", sampled(fan, [](const Vec3& at) { return at.x; }));
  Renderer renderer(*device.programs, device.limits);
  const auto color_of = [&](const Vec3& point) {
    const DisplaySettings settings{.width = 200, .axes = false};
    const Picture picture = take_picture(renderer, settings);
    return sector_pixel(picture,
                        Slice(renderer.shape().grid, settings, {picture.width, picture.height}).pixel(point));
  };
  renderer.set_flow({fan, echo_buffer(sampled(fan, ramp)).view(), blob.view(), velocity.view()});
  EXPECT_NEAR(renderer.reading(vessel).value().velocity.value(), vessel.x, 1e-6);
  EXPECT_NE(color_of(vessel).red, color_of(vessel).blue);
  EXPECT_EQ(color_of({0, 0, 20e-3}).red, color_of({0, 0, 20e-3}).blue);

  renderer.set_image({fan, Quantity::coherence}, blob.view());
  EXPECT_GT(color_of(vessel).red, 245);
  EXPECT_NEAR(color_of(vessel + Vec3(2e-3, 0, 0)).red, 128, 20);
}

TEST(Sectors, OfOneLineAreThatLine) {
  const Vec3 centre = sector_apex + 30e-3 * sector_direction(0.4, 0.2);
  Renderer renderer = renderer_of(sector_of({0.4, 0.4, 1}, {0.2, 0.2, 1}, {20e-3, 40e-3, 101}),
                                  gaussian(centre, Vec3(2e-3), 1));
  EXPECT_LT(glm::distance(renderer.targets().at(0).position, centre), 1e-6);
}

TEST(Sectors, ThatAreCurvedAndListsAreRefused) {
  EXPECT_THROW(renderer_of(sector_of({-1, 1, 9}, {}, {0.02, 0.02, 1}), ramp), InputError);
  EXPECT_THROW(renderer_of(sector_of({-1, 1, 9}, {0.1, 0.1, 1}, {0.01, 0.02, 9}), ramp), InputError);
  EXPECT_THROW(renderer_of(Grid::from_points({Vec3(0), Vec3(1e-3)}, {2, 1, 1}), ramp), InputError);
}

}  // namespace
}  // namespace glbeam::render
