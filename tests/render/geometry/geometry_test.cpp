#include <gmock/gmock.h>

#include <cmath>

#include "core/render/colors.hpp"
#include "core/render/grid_frame.hpp"
#include "core/render/measurements.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::render {
namespace {

using testing::ElementsAre;

const Grid box = Grid::from_axes({-10e-3, 10e-3, 41}, {-5e-3, 5e-3, 21}, {10e-3, 40e-3, 121});
const Grid upright_plane = Grid::from_axes({-10e-3, 10e-3, 41}, {2e-3, 2e-3, 1}, {10e-3, 40e-3, 121});

void expect_at_mm(const Vec3& point, const Vec3& millimetres) {
  EXPECT_LT(glm::distance(point * 1e3, millimetres), 1e-9) << point.x << ' ' << point.y << ' ' << point.z;
}

std::vector<std::string> labels_of(const std::vector<Tick>& ticks) {
  std::vector<std::string> labels;
  for (const Tick& tick : ticks) {
    if (!tick.label.empty()) labels.push_back(tick.label);
  }
  return labels;
}

TEST(Slice, FitsTheGridAtTrueAspectWithDepthDown) {
  const Slice slice(upright_plane, {}, {600, 300});
  expect_at_mm(slice.world({200, 0}), {-10, 2, 10});
  expect_at_mm(slice.world({400, 300}), {10, 2, 40});
  EXPECT_EQ(slice.horizontal().title, "x (mm)");
  EXPECT_NEAR(slice.horizontal().first, -30, 1e-9);
  EXPECT_EQ(slice.vertical().title, "z (mm)");
  EXPECT_NEAR(slice.vertical().last, 40, 1e-9);
}

TEST(Slice, ShowsAPlaneUprightWhicheverWayItsIndicesRun) {
  const Grid reversed{.origin = {10e-3, 2e-3, 40e-3},
                      .edges = {Vec3(0, 0, -30e-3), Vec3(-20e-3, 0, 0), Vec3(0)},
                      .counts = {121, 41, 1}};
  expect_at_mm(Slice(reversed, {}, {200, 300}).world({0, 0}), {-10, 2, 10});
}

TEST(Slice, PassesThroughTheCrosshairOfAVolume) {
  DisplaySettings settings;
  set_crosshair(settings, {3e-3, -1e-3, 12e-3});
  expect_at_mm(Slice(box, settings, {200, 300}).world({0, 0}), {-10, -1, 10});
  settings.slice = SlicePlane::yz;
  expect_at_mm(Slice(box, settings, {100, 300}).world({0, 0}), {3, -5, 10});
  settings.slice = SlicePlane::xy;
  expect_at_mm(Slice(box, settings, {200, 100}).world({200, 100}), {10, 5, 12});
  settings.slice_z = 1;
  expect_at_mm(crosshair(box, settings), {3, -1, 40});
}

TEST(Slice, TurnsAndTilts) {
  DisplaySettings settings{.slice_turn = 30};
  EXPECT_EQ(Slice(box, settings, {100, 100}).horizontal().title, "0.87 x + 0.50 y (mm)");
  settings = {.slice = SlicePlane::xy, .slice_tilt = 90};
  expect_at_mm(Plane::of(box, settings, settings.slice).down * 1e-3, {0, 0, 1});
}

TEST(Slice, GivesTheVisibleRegionWithAVoxelForEachPixel) {
  const DisplaySettings settings{.zoom = 4, .pan_right = 9e-3};
  const std::optional<Grid> visible = Slice(upright_plane, settings, {200, 300}).visible_grid(upright_plane);
  ASSERT_TRUE(visible && visible->axes());
  expect_at_mm(visible->origin, {6.5, 2, 21.25});
  expect_at_mm(visible->position(visible->voxels() - 1), {10, 2, 28.75});
  EXPECT_THAT(visible->counts, ElementsAre(141, 1, 301));
  EXPECT_FALSE(Slice(upright_plane, {.pan_right = 1}, {200, 300}).visible_grid(upright_plane));
}

TEST(Views, KeepThePointUnderTheMouseWhileZoomingAndPanning) {
  const glm::ivec2 size(320, 240);
  const Vec3 point = centre_of(box) + Camera(box, {}, size).right * 4e-3;
  for (const View view : {View::slice, View::mip}) {
    DisplaySettings settings{.view = view, .zoom = 1.5, .pan_down = 1e-3};
    const auto seen = [&] {
      return view == View::slice ? Slice(box, settings, size).pixel(point)
                                 : Camera(box, settings, size).pixel(point);
    };
    const Pixel before = seen();
    zoom_about(settings, box, size, before, 1e6);
    EXPECT_EQ(settings.zoom, 1000);
    pan_by(settings, box, size, {7, -3});
    EXPECT_LT(glm::distance(seen(), before + Pixel(7, -3)), 1e-6);
  }
}

TEST(Camera, FacesTheXzPlaneAtZeroAndKeepsTheGridInSight) {
  const Camera front(box, {.camera_azimuth = 0, .camera_elevation = 0}, {100, 100});
  expect_at_mm(front.right * 1e-3, {1, 0, 0});
  expect_at_mm(front.down * 1e-3, {0, 0, 1});
  for (int step = 0; step < 36; ++step) {
    const Camera camera(box, {.camera_azimuth = step * 10.0, .camera_elevation = step * 5.0 - 90},
                        {160, 100});
    for (const Vec3& corner : corners_of(box)) {
      const Pixel pixel = camera.pixel(corner);
      EXPECT_TRUE(pixel.x >= 0 && pixel.x <= 160 && pixel.y >= 0 && pixel.y <= 100);
      expect_at_mm(camera.eye + camera.ray(pixel) * camera.depth(corner), corner * 1e3);
    }
  }
}

TEST(Camera, PicksTheNearestPlaneAndFollowsADrag) {
  const glm::ivec2 size(400, 400);
  const Camera camera(box, {}, size);
  const Vec3 point(8e-3, 0, 12e-3);
  const std::optional<PlaneHit> hit = pick_plane(box, {}, size, camera.pixel(point));
  ASSERT_TRUE(hit);
  EXPECT_EQ(hit->plane, SlicePlane::xz);
  expect_at_mm(hit->point, point * 1e3);
  EXPECT_FALSE(pick_plane(box, {}, size, {1, 1}));
  EXPECT_NEAR(camera.drag(point, {0, 1, 0}, camera.pixel(point), camera.pixel(point + Vec3(0, 1e-3, 0))),
              1e-3, 2e-5);
}

TEST(Ruler, LabelsRoundNumbers) {
  EXPECT_THAT(labels_of(Ruler{"", -12.5, 12.5}.ticks(500, 80)), ElementsAre("-10", "-5", "0", "5", "10"));
  EXPECT_THAT(labels_of(Ruler{"", 0.3, -0.2}.ticks(100, 30)), ElementsAre("-0.2", "0.0", "0.2"));
  EXPECT_DOUBLE_EQ((Ruler{"", 0, -50}.ticks(100, 20).front().fraction), 1);
  EXPECT_TRUE((Ruler{"", 1, 1}.ticks(100, 20).empty()));
  EXPECT_TRUE((Ruler{"", 0, 1}.ticks(0, 20).empty()));
}

TEST(Colors, GrowLighterFromBlackToWhite) {
  for (const Colormap map : {Colormap::gray, Colormap::sepia, Colormap::ember, Colormap::ocean}) {
    const auto luminance = [&](int entry) {
      const Color color = palette(map)[entry];
      return 0.2126 * std::pow(color.red / 255.0, 2.2) + 0.7152 * std::pow(color.green / 255.0, 2.2) +
             0.0722 * std::pow(color.blue / 255.0, 2.2);
    };
    EXPECT_LT(luminance(0), 0.01);
    EXPECT_GT(luminance(255), 0.9);
    for (int entry = 5; entry < 256; entry += 5)
      EXPECT_GT(luminance(entry), luminance(entry - 5)) << name_of(map);
  }
}

TEST(Contrast, IsThePowerRatioAndTheOverlapOfHistograms) {
  // Rayleigh amplitudes whose powers differ fourfold overlap by 1 - 4^(-1/3) + 4^(-4/3).
  std::vector<float> dark;
  std::vector<float> bright;
  for (int voxel = 0; voxel < 20000; ++voxel) {
    dark.push_back(static_cast<float>(std::sqrt(-std::log((voxel + 0.5) / 20000))));
    bright.push_back(2 * dark.back());
  }
  const Contrast contrast = contrast_between(dark, bright).value();
  EXPECT_NEAR(contrast.contrast_db, -6.0206, 1e-3);
  EXPECT_NEAR(contrast.gcnr, std::pow(4, -1 / 3.0) - std::pow(4, -4 / 3.0), 2e-3);
  EXPECT_NEAR(contrast_between(dark, dark)->gcnr, 0, 1e-12);
  EXPECT_EQ(contrast_between({1, 2, 3}, {4, 5})->gcnr, 1);
  EXPECT_FALSE(contrast_between({}, dark));
}

TEST(TargetTable, IsInMillimetresWithUnknownWidthsLeftEmpty) {
  const std::vector<Target> targets{{{-1.5e-3, -1e-12, 10e-3}, 61.234, {0.4e-3, std::nullopt, 0.25e-3}}};
  EXPECT_EQ(targets_csv_header() + targets_csv_rows(targets, 3),
            "frame,rank,x_mm,y_mm,z_mm,level_db,width_x_mm,width_y_mm,width_z_mm\n"
            "3,1,-1.5000,0.0000,10.0000,61.23,0.4000,,0.2500\n");
}

}  // namespace
}  // namespace glbeam::render
