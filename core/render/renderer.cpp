#include "core/render/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <stdexcept>

#include "core/render/curve_plot.hpp"
#include "core/render/grid_frame.hpp"
#include "core/render/levels.hpp"
#include "core/render/painter.hpp"
#include "core/render/targets.hpp"

namespace glbeam::render {
namespace {

/// Their indices fill the smallest storage block that OpenGL allows.
constexpr int most_points = 1 << 20;

/// The indices of a region's voxels; of every second, third and so on if there are too many.
std::vector<glm::vec4> voxels_within(const Region& region, const Grid& grid) {
  const GridFrame frame(grid);
  Vec3 reach(0);
  for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
    reach += frame.index_shift(axis) * frame.index_shift(axis);
  }
  reach = glm::sqrt(reach) * region.radius;
  const Vec3 centre = frame.index(region.centre);
  const glm::ivec3 low(glm::clamp(glm::floor(centre - reach), Vec3(0), frame.last()));
  const glm::ivec3 high(glm::clamp(glm::ceil(centre + reach), Vec3(0), frame.last()));
  int stride = 1;
  const auto box_voxels = [&] {
    const glm::ivec3 size = (high - low) / stride + 1;
    return size.x * size.y * size.z;
  };
  while (box_voxels() > most_points) ++stride;

  std::vector<glm::vec4> indices;
  for (int k = low.z; k <= high.z; k += stride) {
    for (int j = low.y; j <= high.y; j += stride) {
      for (int i = low.x; i <= high.x; i += stride) {
        if (glm::length(frame.world_shift(Vec3(i, j, k) - centre)) <= region.radius)
          indices.emplace_back(i, j, k, 0);
      }
    }
  }
  return indices;
}

}  // namespace

struct Renderer::State {
  explicit State(const Device& on)
      : device(on),
        scene{{}, Envelope(on), Envelope(on), Envelope(on)},
        painter(on),
        bricks(on),
        target_finder(on) {}

  /// Refitted once for each image, and only if a view needs them.
  const Bricks* fitted_bricks() {
    if (!skips_empty_space) return nullptr;
    if (!bricks_fit) bricks.refit(scene.is_flow() ? scene.power : scene.envelope);
    bricks_fit = true;
    return &bricks;
  }

  void start_image() {
    has_image = false;
    bricks_fit = false;
  }

  Device device;
  Scene scene;
  Painter painter;
  Bricks bricks;
  TargetFinder target_finder;
  bool has_image = false;
  bool bricks_fit = false;
  bool skips_empty_space = true;
};

Renderer::Renderer(gl::Programs& programs, const DeviceLimits& limits)
    : state_(std::make_unique<State>(Device{&programs, limits})) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::set_image(const ImageShape& shape, gl::BufferView values) {
  if (shape.quantity == Quantity::velocity)
    throw std::logic_error("velocity is drawn with its power and B-mode");
  state_->start_image();
  Scene& scene = state_->scene;
  scene.power = Envelope(state_->device);
  scene.velocity = Envelope(state_->device);
  scene.envelope.set(shape, values);
  scene.shape = shape;
  state_->has_image = true;
}

void Renderer::set_flow(const FlowImages& images) {
  state_->start_image();
  Scene& scene = state_->scene;
  scene.envelope.set({images.grid, Quantity::echo}, images.echo);
  scene.power.set({images.grid, Quantity::power}, images.power);
  scene.shape = {images.grid, Quantity::velocity, "velocity"};
  scene.velocity.set(scene.shape, images.velocity);
  state_->has_image = true;
}

Renderer Renderer::frozen() const {
  Renderer copy(*state_->device.programs, state_->device.limits);
  const Scene& scene = state_->scene;
  copy.state_->scene = {scene.shape, scene.envelope.copy(), scene.power.copy(), scene.velocity.copy()};
  copy.state_->has_image = state_->has_image;
  return copy;
}

bool Renderer::has_image() const { return state_->has_image; }

const ImageShape& Renderer::shape() const { return state_->scene.shape; }

DisplaySettings Renderer::resolved(DisplaySettings settings) {
  return resolve_levels(state_->device, state_->scene, settings);
}

void Renderer::render(const DisplaySettings& settings, gl::Texture& picture,
                      const std::optional<Grid>& layout) {
  const Scene& scene = state_->scene;
  const DisplaySettings shown = resolved(settings);
  const Grid& grid = layout ? *layout : scene.shape.grid;
  const glm::ivec2 size(picture.size());
  const Projection projection = projection_of(grid, shown);
  if (projection == Projection::curve) {
    picture.write(std::as_bytes(plot_curve(scene, shown, Curve(grid, shown, size)).pixels()));
  } else if (projection == Projection::slice) {
    state_->painter.draw_slice(scene, shown, Slice(grid, shown, size), picture);
  } else if (shown.view == View::planes || scene.shape.grid.dimensions() < 3) {
    state_->painter.draw_planes(scene, shown, Camera(grid, shown, size), picture);
  } else {
    state_->painter.draw_rays(scene, shown, Camera(grid, shown, size), state_->fitted_bricks(), picture);
  }
}

void Renderer::skip_empty_space(bool on) { state_->skips_empty_space = on; }

std::optional<Reading> Renderer::reading(const Vec3& point) {
  const std::vector<Reading> readings = profile(point, point, 1);
  if (readings.empty()) return std::nullopt;
  return readings.front();
}

std::vector<Reading> Renderer::profile(const Vec3& from, const Vec3& to, int points) {
  const Scene& scene = state_->scene;
  const GridFrame frame(scene.envelope.grid());
  points = std::min(points, most_points);
  std::vector<Reading> readings;
  std::vector<glm::vec4> indices;
  for (int point = 0; point < points; ++point) {
    const Vec3 position = glm::mix(from, to, point / std::max(points - 1.0, 1.0));
    if (!frame.contains(position)) continue;
    readings.push_back({.position = frame.world(frame.index(position))});
    indices.emplace_back(frame.index(position), 0);
  }
  const std::vector<float> amplitudes = scene.envelope.sample(indices);
  const std::vector<float> velocities =
      scene.is_flow() ? scene.velocity.sample(indices) : std::vector<float>();
  for (std::size_t point = 0; point < readings.size(); ++point) {
    readings[point].level_db = 20 * std::log10(double{amplitudes[point]});
    if (scene.is_flow()) readings[point].velocity = velocities[point];
  }
  return readings;
}

std::optional<Contrast> Renderer::contrast(const Region& first, const Region& second) {
  const Envelope& envelope = state_->scene.envelope;
  return contrast_between(envelope.sample(voxels_within(first, envelope.grid())),
                          envelope.sample(voxels_within(second, envelope.grid())));
}

std::vector<Target> Renderer::targets(int count) {
  return state_->target_finder.find(state_->scene.envelope, count);
}

}  // namespace glbeam::render
