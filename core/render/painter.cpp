#include "core/render/painter.hpp"

#include <algorithm>
#include <cmath>

#include "core/gl/fence.hpp"
#include "core/render/colors.hpp"
#include "core/render/grid_frame.hpp"
#include "core/render/levels.hpp"
#include "core/render/outlines.hpp"
#include "core/render/sector_frame.hpp"
#include "core/render/volume_settings.hpp"

namespace glbeam::render {
namespace {

constexpr double most_subsamples = 16;
/// Keeps a ray within a software renderer's limit on loops.
constexpr double most_ray_samples = 2048;
/// Darker than this rounds to black.
constexpr double black_brightness = 1.0 / 512;

/// In bands of rows, each its own submission, since a desktop driver resets the GPU when one takes too long.
template <class Shader>
void draw_in_bands(const Device& device, const Shader& shader, typename Shader::Uniforms uniforms,
                   const gl::Texture& picture, double samples_per_pixel) {
  const glm::ivec2 tiles(groups_for(picture.size().x, view_tile), groups_for(picture.size().y, view_tile));
  const double samples_per_tile_row = samples_per_pixel * tiles.x * view_tile * view_tile;
  const auto band = static_cast<int>(std::clamp<double>(
      static_cast<double>(device.limits.submission_terms) / samples_per_tile_row, 1, tiles.y));
  for (int first = 0; first < tiles.y; first += band) {
    if (first > 0) gl::Fence::insert();
    uniforms.first_row = first * view_tile;
    device.run(shader, uniforms, {tiles.x, std::min(band, tiles.y - first), 1});
  }
}

/// The inverse of brightness_of in tone.glsl.
float level_with_brightness(double brightness, const glm::vec4& tone) {
  const double linear = std::pow(brightness, 1.0 / tone.y);
  return static_cast<float>(tone.x > 0 ? (linear - 1) * tone.x : std::log2(linear));
}

/// Under a voxel, and finer for a small volume, whose voxels each cover many pixels.
float ray_step_voxels(const GridFrame& frame) {
  const double diagonal = glm::length(frame.last());
  return static_cast<float>(std::max(std::clamp(diagonal / 256, 0.4, 0.8), diagonal / most_ray_samples));
}

/// The inverse of a plane's depth, in camera distances, as a plane over the pixels.
glm::vec3 nearness_of(const Plane& plane, const Camera& camera) {
  const double height = glm::dot(plane.point - camera.eye, plane.normal()) / camera.distance;
  if (std::abs(height) < 1e-5) return glm::vec3(0);
  const auto at = [&](Pixel pixel) { return glm::dot(camera.ray(pixel), plane.normal()) / height; };
  return glm::vec3(at({1, 0}) - at({0, 0}), at({0, 1}) - at({0, 0}), at({0, 0}));
}

SectorUse sector_use(const Scene& scene) {
  if (!scene.sector) return SectorUse::none;
  return scene.is_scanned() ? SectorUse::scan : SectorUse::crop;
}

template <class Uniforms>
void place_sector(Uniforms& uniforms, const Grid& sector, const Grid& box) {
  const SectorFrame frame(sector);
  const auto from_apex = [&](int axis) {
    return glm::vec4(box.step(0)[axis], box.step(1)[axis], box.step(2)[axis],
                     (box.origin - frame.apex)[axis]);
  };
  uniforms.box_last = GridFrame(box).last();
  uniforms.from_apex_x = from_apex(0);
  uniforms.from_apex_y = from_apex(1);
  uniforms.from_apex_z = from_apex(2);
  uniforms.sector_first = frame.first;
  uniforms.sector_scale = frame.scale;
}

}  // namespace

template <class Shader>
typename Shader::Uniforms Painter::prepare(const Scene& scene, const DisplaySettings& settings,
                                           gl::Texture& picture) {
  if (const Colormap map = colormap_of(settings, scene.shape.quantity); map != uploaded_colormap_) {
    palettes_ = gl::Buffer("palettes", std::vector<Palette>{palette(map), velocity_palette()});
    uploaded_colormap_ = map;
  }
  palettes_.view().bind(Shader::palettes_binding);
  picture.bind_image(Shader::picture_binding);
  scene.envelope.texture().bind_sampler(Shader::envelope_binding);
  if (scene.is_flow()) {
    scene.power.texture().bind_sampler(Shader::power_binding);
    scene.velocity.texture().bind_sampler(Shader::velocity_binding);
  }
  const double range_db =
      compression_of(settings, scene.shape.quantity) == Compression::log ? settings.dynamic_range : 0;
  const Color outside = theme_of(settings).background;
  typename Shader::Uniforms uniforms{
      .counts = scene.envelope.counts(),
      .gain = display_gain(scene.box(), settings),
      .tone = glm::vec4(range_db / decibels_per_octave, settings.gamma,
                        settings.flow_level.value_or(0) / decibels_per_octave,
                        settings.velocity_range.value_or(default_velocity_range)),
      .background = glm::vec3(outside.red, outside.green, outside.blue) / 255.0F};
  if (scene.shape.quantity == Quantity::speed) uniforms.tone.x = -1;
  if (scene.sector) place_sector(uniforms, *scene.sector, scene.box());
  return uniforms;
}

template <class Shader>
void Painter::aim(typename Shader::Uniforms& uniforms, const Grid& grid, const std::vector<Plane>& planes,
                  const Camera& camera, const gl::Texture& picture) {
  // Depth is counted in camera distances, which keeps it near 1.
  const GridFrame frame(grid);
  uniforms.eye = frame.index(camera.eye);
  uniforms.corner = frame.index_shift(camera.ray({0, 0}) * camera.distance);
  uniforms.per_column = frame.index_shift(camera.right * camera.pixel_size);
  uniforms.per_row = frame.index_shift(camera.down * camera.pixel_size);

  const double width = std::max(1.0, std::min(picture.size().x, picture.size().y) / 700.0);
  const std::vector<OutlineSegment> segments = outline_segments(grid, planes, camera, width);
  reserve(outlines_, "outlines", segments.size() * sizeof(OutlineSegment));
  outlines_.view().write(std::as_bytes(std::span(segments)));
  outlines_.view().bind(Shader::outlines_binding);
  uniforms.outline_count = static_cast<int>(segments.size());
  uniforms.outline_depth = static_cast<float>(8 * width * camera.pixel_size / camera.distance);
}

void Painter::draw_slice(const Scene& scene, const DisplaySettings& settings, const Slice& slice,
                         gl::Texture& picture) {
  const GridFrame frame(scene.box());
  auto uniforms = prepare<SliceViewShader>(scene, settings, picture);
  uniforms.corner = frame.index(slice.world({0, 0}));
  uniforms.per_column = frame.index_shift(slice.plane.right * slice.pixel_size);
  uniforms.per_row = frame.index_shift(slice.plane.down * slice.pixel_size);
  const auto subsamples = [](const Vec3& voxels) {
    return static_cast<int>(std::clamp(std::ceil(glm::length(voxels) - 0.25), 1.0, most_subsamples));
  };
  uniforms.subsamples = {subsamples(uniforms.per_column), subsamples(uniforms.per_row)};
  draw_in_bands(device_, SliceViewShader{scene.envelope.layout(), scene.is_flow(), sector_use(scene)},
                uniforms, picture, uniforms.subsamples.x * uniforms.subsamples.y);
}

void Painter::draw_planes(const Scene& scene, const DisplaySettings& settings, const Camera& camera,
                          gl::Texture& picture) {
  const Grid grid = scene.box();
  auto uniforms = prepare<PlanesViewShader>(scene, settings, picture);
  std::vector<Plane> planes{Plane::of(grid, settings, SlicePlane::xz)};
  uniforms.plane_0 = nearness_of(planes[0], camera);
  if (grid.dimensions() == 3) {
    uniforms.plane_1 = nearness_of(planes.emplace_back(Plane::of(grid, settings, SlicePlane::yz)), camera);
    uniforms.plane_2 = nearness_of(planes.emplace_back(Plane::of(grid, settings, SlicePlane::xy)), camera);
  }
  aim<PlanesViewShader>(uniforms, grid, planes, camera, picture);
  draw_in_bands(device_, PlanesViewShader{scene.envelope.layout(), scene.is_flow(), sector_use(scene)},
                uniforms, picture, 1);
}

void Painter::draw_rays(const Scene& scene, const DisplaySettings& settings, const Camera& camera,
                        const Bricks* bricks, gl::Texture& picture) {
  const Grid grid = scene.box();
  const GridFrame frame(grid);
  const bool composite = settings.view == View::volume;
  auto uniforms = prepare<RaysViewShader>(scene, settings, picture);
  aim<RaysViewShader>(uniforms, grid, {}, camera, picture);
  if (scene.is_flow()) {
    scene.power.texture().bind_sampler(RaysViewShader::envelope_binding);
    uniforms.gain = gain_plane(grid, 0, -settings.flow_level.value_or(0) - flow_range_db);
    uniforms.tone.x = static_cast<float>(flow_range_db / decibels_per_octave);
  }
  if (bricks != nullptr) bricks->nodes().bind(RaysViewShader::bricks_binding);
  uniforms.top_tier = bricks != nullptr ? bricks->top_tier() : -1;
  uniforms.step_voxels = ray_step_voxels(frame);
  uniforms.floor_level = level_with_brightness(
      composite ? std::max(clear_brightness(settings), black_brightness) : black_brightness, uniforms.tone);
  // In halvings of the light for each camera distance of white voxels. The cube gives a slider a useful
  // middle.
  uniforms.extinction = static_cast<float>(4000 * std::pow(settings.opacity, 3));
  const Vec3 towards_light = -0.7 * camera.forward - camera.down - 0.7 * camera.right;
  uniforms.towards_light =
      glm::normalize(frame.index_shift(towards_light)) * std::max(1.0, glm::length(frame.last()) / 150);
  const std::array<glm::dvec4, 3> clip = clip_planes(grid, settings);
  uniforms.clip_x = clip[0];
  uniforms.clip_y = clip[1];
  uniforms.clip_z = clip[2];
  uniforms.shading = static_cast<float>(settings.shading);
  // About two voxels, which passes over the finest speckle.
  const double way =
      2 * glm::length(frame.world_shift(frame.last())) / std::min(glm::length(frame.last()), 150.0);
  uniforms.step_right = frame.index_shift(camera.right * way);
  uniforms.step_down = frame.index_shift(camera.down * way);
  uniforms.step_forward = frame.index_shift(camera.forward * way);
  const std::vector<float> curve(settings.opacity_curve.begin(), settings.opacity_curve.end());
  const RaysViewShader shader{scene.envelope.layout(),
                              scene.is_flow(),
                              composite,
                              sector_use(scene),
                              composite && settings.shading > 0,
                              composite && !curve.empty()};
  if (shader.curved) {
    reserve(opacities_, "opacities", curve.size() * sizeof(float));
    opacities_.view().write(std::as_bytes(std::span(curve)));
    opacities_.view().bind(RaysViewShader::opacities_binding);
    uniforms.opacity_count = static_cast<int>(curve.size());
  }
  draw_in_bands(device_, shader, uniforms, picture,
                glm::length(frame.last()) / uniforms.step_voxels * (shader.lit ? 4 : 1));
}

}  // namespace glbeam::render
