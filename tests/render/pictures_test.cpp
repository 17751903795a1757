#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/render/colors.hpp"
#include "core/render/grid_frame.hpp"
#include "core/render/view_geometry.hpp"
#include "tests/render/images.hpp"

namespace glbeam::render {
namespace {

const Grid plane_grid = Grid::from_axes({-10e-3, 10e-3, 41}, {}, {10e-3, 40e-3, 151});
const Grid volume_grid = Grid::from_axes({-6e-3, 6e-3, 37}, {-5e-3, 5e-3, 26}, {10e-3, 22e-3, 70});
const Vec3 spot(3e-3, -2.2e-3, 14e-3);
const Field spot_field = gaussian(spot, Vec3(1.2e-3), 1000);
const Field tilted_field = [](const Vec3& at) { return 400 + glm::dot(at, {3e4, 1e4, -2e3}); };

Color color_at(const Picture& picture, Pixel pixel) {
  const std::size_t at =
      4 * (static_cast<std::size_t>(pixel.y) * picture.width + static_cast<std::size_t>(pixel.x));
  return {picture.rgba.at(at), picture.rgba.at(at + 1), picture.rgba.at(at + 2), picture.rgba.at(at + 3)};
}

void for_each_pixel(const Picture& picture, const std::function<void(Pixel, Color)>& visit) {
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) visit({x + 0.5, y + 0.5}, color_at(picture, {x, y}));
  }
}

/// Of the grey pixels that are nearly as bright as the brightest.
Pixel bright_centre(const Picture& picture) {
  const auto grey = [](Color color) { return color.red == color.blue ? color.red : 0; };
  int brightest = 0;
  for_each_pixel(picture, [&](Pixel, Color color) { brightest = std::max(brightest, grey(color)); });
  Vec3 sum(0);
  for_each_pixel(picture, [&](Pixel pixel, Color color) {
    if (grey(color) > 0.6 * brightest) sum += Vec3(pixel, 1);
  });
  return Pixel(sum) / sum.z;
}

double expected_grey(double amplitude, double depth, const DisplaySettings& settings) {
  const double level_db = std::min(0.0, 20 * std::log10(amplitude) + settings.gain +
                                            settings.depth_gain * depth * 100 - *settings.white_level);
  const double brightness = settings.compression != Compression::linear
                                ? std::max(1 + level_db / settings.dynamic_range, 0.0)
                                : std::pow(10, level_db / 20);
  return 255 * std::pow(brightness, settings.gamma);
}

void expect_slice_matches(const Grid& grid, DisplaySettings settings, const Device& device = test_device()) {
  settings.width = 91;
  settings.height = 70;
  Renderer renderer = renderer_of(grid, tilted_field, device);
  settings = renderer.resolved(settings);
  const Slice slice(grid, settings, {91, 70});
  const GridFrame frame(grid);
  double worst = 0;
  int inside = 0;
  for_each_pixel(take_picture(renderer, settings), [&](Pixel pixel, Color color) {
    const auto in_grid = [&](double x, double y) { return frame.contains(slice.world(pixel + Pixel(x, y))); };
    const int corners = in_grid(-0.5, -0.5) + in_grid(0.5, -0.5) + in_grid(-0.5, 0.5) + in_grid(0.5, 0.5);
    if (corners == 0 && !in_grid(0, 0)) {
      EXPECT_EQ(color, background);
    }
    if (corners < 4) return;
    ++inside;
    const Vec3 point = slice.world(pixel);
    worst = std::max(worst, std::abs(color.green - expected_grey(tilted_field(point), point.z, settings)));
  });
  EXPECT_GT(inside, 1000);
  EXPECT_LT(worst, 0.51);
}

TEST(Slices, MatchTheCpuForEveryToneSetting) {
  expect_slice_matches(plane_grid, {.white_level = 54, .dynamic_range = 20});
  expect_slice_matches(plane_grid, {.white_level = 70, .gain = 6, .depth_gain = 2.5, .gamma = 1.7});
  expect_slice_matches(plane_grid,
                       {.gamma = 0.6, .compression = Compression::linear, .zoom = 2, .pan_down = -9e-3});
}

TEST(Slices, MatchTheCpuWhenTiltedSkewedOrFolded) {
  DisplaySettings tilted{.dynamic_range = 12, .slice_turn = 25, .slice_tilt = -35};
  set_crosshair(tilted, {1e-3, 0.5e-3, 15e-3});
  expect_slice_matches(volume_grid, tilted);
  expect_slice_matches(volume_grid, tilted, cramped_device());
  Grid skewed = plane_grid;
  skewed.edges = {Vec3(15e-3, 9e-3, 2e-3), Vec3(0), Vec3(3e-3, -4e-3, 25e-3)};
  expect_slice_matches(skewed, {.dynamic_range = 20});
}

TEST(Slices, KeepATargetThatIsThinnerThanAPixel) {
  const Grid fine = Grid::from_axes({0, 10e-3, 3}, {}, {0, 10e-3, 401});
  for (int row = 200; row < 208; ++row) {
    Renderer renderer =
        renderer_of(fine, [&](const Vec3& at) { return std::abs(at.z - row * 25e-6) < 1e-6 ? 1 : 0; });
    EXPECT_NEAR(bright_centre(take_picture(renderer, {.width = 50})).y, row / 8.0, 1);
  }
}

TEST(Pictures, ArePlainAndOfTrueAspectByDefault) {
  Renderer renderer = renderer_of(plane_grid, gaussian({5e-3, 0, 20e-3}, Vec3(1e-3), 1));
  const Picture picture = take_picture(renderer, {});
  EXPECT_EQ(glm::ivec2(picture.width, picture.height), glm::ivec2(512, 768));
  EXPECT_LT(glm::distance(bright_centre(picture), Pixel(384, 256)), 0.5);
  EXPECT_EQ(color_at(picture, {0, 0}), Color{});
  EXPECT_EQ(color_at(picture, {511, 767}), Color{});
  EXPECT_TRUE(take_picture(renderer, {}).rgba == picture.rgba);
  EXPECT_EQ(take_picture(renderer, {.height = 300}).width, 200);
}

TEST(Pictures, WithAxesHaveTheSizeAskedForAndLettering) {
  Renderer renderer = renderer_of(plane_grid, [](const Vec3&) { return 0; });
  const Picture picture =
      take_picture(renderer, {.colormap = Colormap::gray, .width = 400, .height = 300, .axes = true});
  EXPECT_EQ(glm::ivec2(picture.width, picture.height), glm::ivec2(400, 300));
  int lettering = 0;
  int bar = 0;
  for_each_pixel(picture, [&](Pixel pixel, Color color) {
    lettering += pixel.x < 55 && color.red > 128 ? 1 : 0;
    bar += pixel.x > 300 && color == Color{255, 255, 255} ? 1 : 0;
  });
  EXPECT_GT(lettering, 50);
  EXPECT_GT(bar, 5);
  EXPECT_THROW(take_picture(renderer, {.width = 100, .axes = true}), InputError);
}

TEST(Pictures, FitAxesRoundANarrowOrFlatImage) {
  Renderer narrow = renderer_of(grid_of({11, 1, 101}), tilted_field);
  EXPECT_EQ(take_picture(narrow, {.width = 250, .axes = true}).width, 250);
  Renderer flat = renderer_of(grid_of({201, 1, 11}), tilted_field);
  EXPECT_EQ(take_picture(flat, {.height = 150, .axes = true}).height, 150);
}

TEST(Pictures, DrawALineAsACurve) {
  const Grid line = Grid::from_axes({}, {}, {10e-3, 30e-3, 5001});
  Renderer renderer =
      renderer_of(line, [](const Vec3& at) { return std::abs(at.z - 15.052e-3) < 1e-6 ? 10 : 1; });
  const Picture picture =
      take_picture(renderer, {.white_level = 30, .width = 200, .height = 100, .axes = false});
  const auto top_of_curve = [&](int column) {
    int row = 0;
    while (color_at(picture, {column, row}).red < 150) ++row;
    return row;
  };
  EXPECT_NEAR(top_of_curve(50), 20, 1);
  EXPECT_NEAR(top_of_curve(150), 60, 1);
  Renderer point = renderer_of(grid_of({1, 1, 1}), [](const Vec3&) { return 1; });
  EXPECT_GT(take_picture(point, {}).width, 900);
}

TEST(Levels, ComeFromThePercentileButStayNearThePeak) {
  const auto white_with_peak = [](double peak, double depth_gain) {
    Renderer renderer =
        renderer_of(plane_grid, [&](const Vec3& at) { return at == plane_grid.origin ? peak : 100; });
    return renderer.resolved({.depth_gain = depth_gain}).white_level;
  };
  EXPECT_EQ(white_with_peak(150, 0), 40);
  EXPECT_EQ(white_with_peak(1e4, 0), 74);
  EXPECT_EQ(white_with_peak(100, 5), 60);
  EXPECT_FALSE(renderer_of(plane_grid, [](const Vec3&) { return 0; }).resolved({}).white_level);
}

TEST(Levels, AreSharedByASeriesAndAFrozenCopyKeepsItsImage) {
  Renderer renderer = renderer_of(plane_grid, [](const Vec3&) { return 100; });
  const DisplaySettings settings = renderer.resolved({.width = 20});
  Renderer frozen = renderer.frozen();
  renderer.set_image({plane_grid}, echo_buffer(std::vector<float>(plane_grid.voxels(), 10)).view());
  EXPECT_EQ(color_at(take_picture(renderer, settings), {5, 5}).red, 153);
  EXPECT_EQ(color_at(take_picture(frozen, settings), {5, 5}).red, 255);
}

TEST(Slices, ShowARegionBeamformedAgainInItsPlace) {
  const DisplaySettings settings{
      .white_level = 54, .dynamic_range = 20, .zoom = 5, .pan_right = 3e-3, .width = 40, .height = 60};
  Renderer whole = renderer_of(plane_grid, tilted_field);
  Renderer detail =
      renderer_of(Slice(plane_grid, settings, {40, 60}).visible_grid(plane_grid).value(), tilted_field);
  Picture picture = take_picture(whole, settings);
  const Picture expected = picture;
  gl::Texture texture = gl::Texture::picture("detail", {40, 60});
  detail.render(settings, texture, plane_grid);
  texture.read(std::as_writable_bytes(std::span(picture.rgba)));
  for_each_pixel(picture,
                 [&](Pixel pixel, Color color) { ASSERT_NEAR(color.red, color_at(expected, pixel).red, 1); });
}

TEST(Volumes, ShowATargetWhereTheGeometrySays) {
  Renderer renderer = renderer_of(volume_grid, spot_field);
  DisplaySettings settings =
      renderer.resolved({.dynamic_range = 20, .camera_azimuth = -50, .width = 161, .height = 120});
  EXPECT_LT(glm::distance(crosshair(volume_grid, settings), spot), 0.1e-3);
  const glm::ivec2 size(161, 120);
  EXPECT_LT(glm::distance(bright_centre(take_picture(renderer, settings)),
                          Slice(volume_grid, settings, size).pixel(spot)),
            0.5);
  settings.view = View::planes;
  EXPECT_GT(color_at(take_picture(renderer, settings), Camera(volume_grid, settings, size).pixel(spot)).red,
            200);
  for (const View view : {View::mip, View::volume}) {
    settings.view = view;
    EXPECT_LT(glm::distance(bright_centre(take_picture(renderer, settings)),
                            Camera(volume_grid, settings, size).pixel(spot)),
              2)
        << name_of(view);
  }
}

TEST(Volumes, PlanesShowWhatIsPicked) {
  for (const Grid& grid : {volume_grid, plane_grid}) {
    Renderer renderer = renderer_of(grid, tilted_field);
    DisplaySettings settings{.white_level = 56,
                             .dynamic_range = 20,
                             .view = View::planes,
                             .slice_turn = 20,
                             .width = 150,
                             .height = 150};
    set_crosshair(settings, centre_of(grid));
    int hits = 0;
    int right = 0;
    for_each_pixel(take_picture(renderer, settings), [&](Pixel pixel, Color color) {
      const std::optional<PlaneHit> hit = pick_plane(grid, settings, {150, 150}, pixel);
      if (!hit || color.red != color.blue) return;  // Outlines are not grey.
      ++hits;
      right += std::abs(color.red - expected_grey(tilted_field(hit->point), 0, settings)) < 0.51 ? 1 : 0;
    });
    EXPECT_GT(hits, 3000);
    EXPECT_GT(right, 0.98 * hits);
  }
}

TEST(Volumes, MipIsTheGreatestLevelAlongEachRay) {
  const Field broad = gaussian(centre_of(volume_grid) + Vec3(1e-3, 0, 0), Vec3(5e-3), 1000);
  const DisplaySettings settings{.white_level = 62,
                                 .dynamic_range = 20,
                                 .view = View::mip,
                                 .camera_azimuth = 8,
                                 .camera_elevation = 5,
                                 .zoom = 4,
                                 .width = 40,
                                 .height = 40};
  const Camera camera(volume_grid, settings, {40, 40});
  for (const Device& device : {test_device(), cramped_device()}) {
    Renderer renderer = renderer_of(volume_grid, broad, device);
    for_each_pixel(take_picture(renderer, settings), [&](Pixel pixel, Color color) {
      const Vec3 ray = glm::normalize(camera.ray(pixel));
      const Vec3 nearest =
          camera.eye + ray * glm::dot(centre_of(volume_grid) + Vec3(1e-3, 0, 0) - camera.eye, ray);
      // Interpolating between voxels takes up to 0.1 dB off the top of the curve.
      ASSERT_NEAR(color.red, expected_grey(broad(nearest), 0, settings), 2);
    });
  }
}

TEST(Volumes, OpacityHidesWhatIsBehind) {
  const Field wall_and_spot = [](const Vec3& at) { return (at.y > 2e-3 ? 50 : 0) + spot_field(at); };
  Renderer renderer = renderer_of(volume_grid, wall_and_spot);
  DisplaySettings settings{
      .white_level = 54, .view = View::volume, .camera_azimuth = 0, .width = 100, .height = 100};
  const Pixel seen = Camera(volume_grid, settings, {100, 100}).pixel(spot);
  const auto spot_over_wall = [&](double opacity) {
    settings.opacity = opacity;
    const Picture picture = take_picture(renderer, settings);
    return color_at(picture, seen).red - color_at(picture, seen - Pixel(15, 0)).red;
  };
  EXPECT_GT(spot_over_wall(0.35), 40);
  EXPECT_NEAR(spot_over_wall(1), 0, 4);
}

TEST(Volumes, AreTheSameWithAndWithoutSkipping) {
  // Lone voxels far over the floor, a faint haze, a saturated block, and a gentle slope where bounds are
  // tight.
  const Grid grid = grid_of({75, 41, 140});
  std::vector<float> amplitudes = random_amplitudes(grid.voxels(), 1000);
  for (std::size_t voxel = 0; voxel < amplitudes.size(); ++voxel) {
    amplitudes[voxel] *= voxel % 9973 == 0 ? 10 : voxel / 75 / 41 > 100 ? 1e-3F : 1e-8F;
    if (voxel % 75 < 20 && voxel / 75 / 41 < 20) amplitudes[voxel] = 1e4;
    if (voxel / 75 / 41 / 30 == 2) amplitudes[voxel] = static_cast<float>(200 + voxel % 75 + voxel / 75 % 41);
  }
  Renderer renderer = renderer_of(grid, [](const Vec3&) { return 0; });
  take_picture(renderer, {.view = View::mip, .width = 16});  // The next image must refit these bricks.
  renderer.set_image({grid}, echo_buffer(amplitudes).view());
  for (const View view : {View::mip, View::volume}) {
    for (DisplaySettings settings :
         {DisplaySettings{},
          {.camera_azimuth = 0, .camera_elevation = 0},
          {.depth_gain = 25, .camera_azimuth = 200, .camera_elevation = -60},
          {.depth_gain = -25, .camera_elevation = 90, .zoom = 2},
          {.gamma = 0.5, .compression = Compression::linear, .camera_azimuth = -95}}) {
      settings.white_level = 60;
      settings.view = view;
      settings.width = 101;
      renderer.skip_empty_space(true);
      const Picture skipped = take_picture(renderer, settings);
      renderer.skip_empty_space(false);
      EXPECT_TRUE(skipped.rgba == take_picture(renderer, settings).rgba)
          << name_of(view) << settings.camera_azimuth;
    }
  }
}

TEST(Volumes, RaysReachTheFarEndOfALongVolume) {
  // Every other brick has a faint voxel, so rays go up and down the hierarchy all the way.
  const Grid grid = Grid::from_axes({0, 10e-3, 10}, {0, 10e-3, 2040}, {0, 10e-3, 10});
  Renderer renderer = renderer_of(grid, [](const Vec3& at) {
    const auto row = std::lround(at.y / 10e-3 * 2039);
    return row < 4 ? 100 : row % 32 == 4 && at.x == 0 ? 10 : 0;
  });
  const DisplaySettings settings{
      .white_level = 50, .view = View::mip, .camera_azimuth = 0, .camera_elevation = 0, .width = 64};
  const Picture picture = take_picture(renderer, settings);
  EXPECT_EQ(color_at(picture, {35, 35}).red, 204);
}

/// Grey tissue with two vessels: towards the probe at 80 mm/s at x = -3 mm, and away at 40 mm/s at x = 3 mm.
Renderer flow_renderer(const Grid& grid) {
  const auto in_vessel = [](const Vec3& at) { return std::abs(std::abs(at.x) - 3e-3) < 1.1e-3; };
  const Device device = test_device();
  const gl::Buffer echo = echo_buffer(std::vector<float>(grid.voxels(), 10));
  const gl::Buffer power("power", sampled(grid, [&](const Vec3& at) { return in_vessel(at) ? 1e4 : 1; }));
  const gl::Buffer velocity("velocity", sampled(grid, [&](const Vec3& at) {
                              return !in_vessel(at) ? 0.5 : at.x < 0 ? 0.0799 : -0.04;
                            }));
  Renderer renderer(*device.programs, device.limits);
  renderer.set_flow({grid, echo.view(), power.view(), velocity.view()});
  return renderer;
}

TEST(Flow, ColoursVelocityOnlyWhereThereIsPower) {
  Renderer renderer = flow_renderer(plane_grid);
  DisplaySettings settings = renderer.resolved({.white_level = 40, .width = 100, .axes = false});
  EXPECT_EQ(settings.flow_level, 20);
  EXPECT_EQ(settings.velocity_range, 0.08);
  const Picture picture = take_picture(renderer, settings);
  EXPECT_EQ(color_at(picture, {35, 70}), velocity_palette()[255]);
  EXPECT_EQ(color_at(picture, {65, 70}), velocity_palette()[64]);
  EXPECT_EQ(color_at(picture, {50, 70}), (Color{153, 153, 153}));
  EXPECT_NEAR(renderer.reading({3e-3, 0, 20e-3})->velocity.value(), -0.04, 1e-6);
  const ColorBar bar(settings, Quantity::velocity);
  EXPECT_EQ(bar.ruler.title, "mm/s");
  EXPECT_EQ(bar.ruler.first, 80);
  EXPECT_EQ(bar.colors.front(), velocity_palette()[255]);

  settings.flow_level = 41;
  EXPECT_EQ(color_at(take_picture(renderer, settings), {35, 70}), (Color{153, 153, 153}));
}

TEST(Flow, KeepsItsColoursInEveryViewOfAVolume) {
  Renderer renderer = flow_renderer(volume_grid);
  for (const View view : {View::planes, View::mip, View::volume}) {
    DisplaySettings settings{
        .view = view, .camera_azimuth = 0, .camera_elevation = 0, .width = 120, .axes = false};
    set_crosshair(settings, centre_of(volume_grid));
    const Camera camera(volume_grid, settings, {120, 120});
    const Picture picture = take_picture(renderer, settings);
    const Color towards = color_at(picture, camera.pixel({-3e-3, 0, 14e-3}));
    const Color away = color_at(picture, camera.pixel({3e-3, 0, 14e-3}));
    EXPECT_GT(towards.red, towards.blue + 80) << name_of(view);
    EXPECT_GT(away.blue, away.red + 80) << name_of(view);
  }
}

}  // namespace
}  // namespace glbeam::render
