#include "core/render/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <stdexcept>

#include "core/model/error.hpp"
#include "core/render/arrows.hpp"
#include "core/render/curve_plot.hpp"
#include "core/render/grid_frame.hpp"
#include "core/render/levels.hpp"
#include "core/render/painter.hpp"
#include "core/render/region_voxels.hpp"
#include "core/render/sector_frame.hpp"
#include "core/render/targets.hpp"

namespace glbeam::render {

struct Renderer::State {
  explicit State(const Device& on)
      : device(on),
        scene{{}, Envelope(on), Envelope(on), Envelope(on)},
        painter(on),
        bricks(on),
        target_finder(on) {}

  /// Refitted once for each image, and only if a view needs them.
  const Bricks* fitted_bricks() {
    // Their bounds are over a box's voxels, all of them shown.
    if (!skips_empty_space || scene.sector) return nullptr;
    if (!bricks_fit) bricks.refit(scene.is_flow() ? scene.power : scene.envelope);
    bricks_fit = true;
    return &bricks;
  }

  /// Gives the grid that the envelopes take. A sector of one line is that of its box.
  Grid start_image(const ImageShape& shape) {
    const Grid box = layout_box(shape.grid);
    has_image = false;
    bricks_fit = false;
    scene.shape = {box, shape.quantity, shape.name};
    scene.sector.reset();
    scene.vectors.reset();
    if (shape.grid.apex && shape.grid.dimensions() > 1) scene.sector = shape.grid;
    return scene.sector.value_or(box);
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
  if (shape.quantity == Quantity::velocity || shape.quantity == Quantity::vector)
    throw std::logic_error("velocity is drawn with its power and B-mode");
  const Grid grid = state_->start_image(shape);
  Scene& scene = state_->scene;
  scene.power = Envelope(state_->device);
  scene.velocity = Envelope(state_->device);
  scene.envelope.set({grid, shape.quantity}, values);
  state_->has_image = true;
}

void Renderer::set_flow(const FlowImages& images) {
  const Grid grid =
      state_->start_image(images.vectors ? ImageShape{images.grid, Quantity::vector, "vector"}
                                         : ImageShape{images.grid, Quantity::velocity, "velocity"});
  Scene& scene = state_->scene;
  if (images.vectors) scene.vectors = std::make_shared<std::vector<float>>(images.vectors->read<float>());
  scene.envelope.set({grid, Quantity::echo}, images.echo);
  scene.power.set({grid, Quantity::power}, images.power);
  scene.velocity.set({grid, Quantity::velocity}, images.velocity);
  state_->has_image = true;
}

void Renderer::crop(const std::optional<Grid>& sector) {
  // A curve has no background.
  Scene& scene = state_->scene;
  if (!scene.is_scanned() && scene.shape.grid.dimensions() > 1) scene.sector = sector;
}

Renderer Renderer::frozen() const {
  Renderer copy(*state_->device.programs, state_->device.limits);
  const Scene& scene = state_->scene;
  copy.state_->scene = {scene.shape,           scene.envelope.copy(), scene.power.copy(),
                        scene.velocity.copy(), scene.sector,          scene.vectors};
  copy.state_->has_image = state_->has_image;
  return copy;
}

std::optional<Renderer> Renderer::difference(const Renderer& other) const {
  const Scene& scene = state_->scene;
  const Envelope& second = other.state_->scene.envelope;
  if (scene.has_velocity() || shape().quantity != other.shape().quantity ||
      scene.envelope.grid() != second.grid())
    return std::nullopt;
  std::vector<float> amplitudes = scene.envelope.download();
  std::ranges::transform(amplitudes, second.download(), amplitudes.begin(),
                         [](float a, float b) { return std::abs(a - b); });
  Renderer result = frozen();
  result.state_->scene.envelope.set({second.grid(), Quantity::amplitude},
                                    gl::Buffer("difference", amplitudes).view());
  return result;
}

bool Renderer::has_image() const { return state_->has_image; }

const ImageShape& Renderer::shape() const { return state_->scene.shape; }

const std::optional<Grid>& Renderer::sector() const { return state_->scene.sector; }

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
    if (scene.vectors)
      throw InputError("the arrows of the mode vector need a plane or a volume, and not a line");
    picture.write(std::as_bytes(plot_curve(scene, shown, Curve(grid, shown, size)).pixels()));
  } else if (projection == Projection::slice) {
    state_->painter.draw_slice(scene, shown, Slice(grid, shown, size), picture);
  } else if (shown.view == View::planes || scene.shape.grid.dimensions() < 3) {
    state_->painter.draw_planes(scene, shown, Camera(grid, shown, size), picture);
  } else {
    state_->painter.draw_rays(scene, shown, Camera(grid, shown, size), state_->fitted_bricks(), picture);
  }
  if (!scene.vectors) return;
  // There are a few hundred, with smooth edges.
  Canvas canvas(size, background);
  picture.read(std::as_writable_bytes(canvas.pixels()));
  draw_arrows(canvas, scene, shown, grid);
  picture.write(std::as_bytes(canvas.pixels()));
}

void Renderer::skip_empty_space(bool on) { state_->skips_empty_space = on; }

std::optional<Reading> Renderer::reading(const Vec3& point) {
  const std::vector<Reading> readings = profile(point, point, 1);
  if (readings.empty()) return std::nullopt;
  return readings.front();
}

std::vector<Reading> Renderer::profile(const Vec3& from, const Vec3& to, int points,
                                       std::optional<double> flow_level) {
  const Scene& scene = state_->scene;
  const GridFrame frame(scene.box());
  points = std::min(points, most_points);
  std::vector<Reading> readings;
  std::vector<glm::vec4> indices;
  for (int point = 0; point < points; ++point) {
    const Vec3 position = glm::mix(from, to, point / std::max(points - 1.0, 1.0));
    const std::optional<Vec3> index = scene.index_at(position);
    if (!index) continue;
    readings.push_back({.position = frame.world(frame.index(position)), .point = point});
    // A speed must not be mixed with the zeros beside its track.
    indices.emplace_back(scene.shape.quantity == Quantity::speed ? glm::round(*index) : *index, 0);
  }
  const std::vector<float> amplitudes = scene.envelope.sample(indices);
  for (std::size_t point = 0; point < readings.size(); ++point)
    readings[point].level_db = 20 * std::log10(double{amplitudes[point]});
  if (scene.shape.quantity == Quantity::speed) {
    for (std::size_t point = 0; point < readings.size(); ++point)
      readings[point].velocity = amplitudes[point];
  }
  if (!scene.has_velocity()) return readings;
  const std::vector<float> velocities = scene.velocity.sample(indices);
  const std::vector<float> flow = scene.power.sample(indices);
  for (std::size_t point = 0; point < readings.size(); ++point) {
    readings[point].velocity = velocities[point];
    readings[point].is_flowing = is_flowing(flow[point], flow_level);
  }
  return readings;
}

std::optional<RegionLevel> Renderer::level(const Region& region) {
  return level_of(state_->scene.envelope.sample(voxels_within(region, state_->scene)));
}

std::vector<int> Renderer::histogram(const DisplaySettings& settings, int bins) {
  return brightness_histogram(state_->scene, resolved(settings), bins);
}

std::optional<Contrast> Renderer::contrast(const Region& first, const Region& second) {
  const Scene& scene = state_->scene;
  return contrast_between(scene.envelope.sample(voxels_within(first, scene)),
                          scene.envelope.sample(voxels_within(second, scene)));
}

std::vector<Target> Renderer::targets(int count) {
  return state_->target_finder.find(state_->scene.envelope, count);
}

}  // namespace glbeam::render
