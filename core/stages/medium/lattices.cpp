#include "core/stages/medium/lattices.hpp"

#include <algorithm>
#include <cmath>

#include "core/schemes/medium_checks.hpp"

namespace glbeam {
namespace {

// The search of a curved surface is a loop, and a software renderer's loops are short.
constexpr double most_surface_samples = 8192;

NodeLattice lattice_over(const Extent& extent, double step, bool volume) {
  const Vec3 first = glm::floor(extent.low / step);
  NodeLattice lattice{first * step, step, glm::max(glm::ceil(extent.high / step) - first + 1.0, 2.0)};
  if (!volume) {
    lattice.origin.y = extent.middle().y;
    lattice.counts.y = 1;
  }
  return lattice;
}

Extent grid_extent(const Grid& grid) {
  const auto [low, high] = bounds(grid);
  return {low, high};
}

}  // namespace

TableLayout table_layout(const Recipe& recipe) {
  if (!recipe.refraction) return {};
  const bool radial = recipe.refraction->common_normal().has_value();
  return {recipe.refraction->layer_count(), radial,
          radial ? grid_extent(recipe.grid).size().y >= 1e-7 : !stays_in_plane(recipe)};
}

// Fronts bend most sharply just behind a surface from a slower layer, so that layer bounds the step too.
double node_step(const Recipe& recipe, const Way& way, int layer) {
  const Refraction& refraction = recipe.refraction.value();
  const double least = refraction.least_speed() / recipe.pulse.center_frequency;
  if (const auto& map = refraction.medium.map) return map->contrast() < 1.2 ? least : least / 2;
  const double own = legs_of(refraction.medium, way, layer).back().speed / recipe.pulse.center_frequency;
  return own < 1.2 * least ? own : std::min(own / 2, least);
}

NodeLattice grid_lattice(const Recipe& recipe, double step) {
  return lattice_over(grid_extent(recipe.grid), step, table_layout(recipe).volume);
}

NodeLattice layer_lattice(const Recipe& recipe, const Way& way, int layer, double step) {
  const std::vector<Layer>& layers = recipe.refraction.value().medium.layers;
  const bool by_wall = way.shear_after_wall.has_value();
  const bool has_bottom = layer + 1 < std::ssize(layers) || by_wall;
  Extent extent = grid_extent(recipe.grid);
  double shallowest = HUGE_VAL;
  double deepest = -HUGE_VAL;
  for (int sample = 0; sample <= 256; ++sample) {
    const double x = std::lerp(extent.low.x, extent.high.x, sample / 256.0);
    const double top = layer > 0 ? depth_at(layers[layer - 1].bottom.value(), x) : -HUGE_VAL;
    const double bottom = has_bottom ? depth_at(layers[layer].bottom.value(), x) : HUGE_VAL;
    const double surface = by_wall ? bottom : layer > 0 ? top : 0;
    shallowest = std::min(shallowest, std::min(std::max(extent.low.z, top), bottom) - surface);
    deepest = std::max(deepest, std::min(std::max(extent.high.z, top), bottom) - surface);
  }
  extent.low.z = by_wall ? std::min(shallowest, -step / 2) : shallowest;
  extent.high.z = deepest;
  NodeLattice lattice = lattice_over(extent, step, table_layout(recipe).volume);
  lattice.surface = by_wall ? layer + 1 : layer;
  return lattice;
}

NodeLattice map_lattice(const Recipe& recipe, const Extent& sources, double step) {
  const SpeedMap& map = *recipe.refraction.value().medium.map;
  const bool volume = table_layout(recipe).volume;
  Extent extent = grid_extent(recipe.grid);
  const double plane = extent.low.y;
  extent.add(sources.low);
  extent.add(sources.high);
  const double stray = glm::length(extent.size()) * std::min(map.contrast() - 1, 0.2) / 2;
  for (int axis = 0; axis < 3; ++axis) {
    if (map.counts[axis] == 1) continue;
    extent.low[axis] = std::min(extent.low[axis], std::max(extent.low[axis] - stray, map.first[axis]));
    extent.high[axis] = std::max(extent.high[axis], std::min(extent.high[axis] + stray, map.last[axis]));
  }
  extent.low.z = std::max(extent.low.z, std::min(sources.low.z, grid_extent(recipe.grid).low.z));
  if (!volume) extent.low.y = extent.high.y = plane;
  return lattice_over(extent, step, volume);
}

std::vector<float> node_slownesses(const Recipe& recipe, const NodeLattice& lattice) {
  const SpeedMap& map = *recipe.refraction.value().medium.map;
  VoxelBox parts;
  for (int axis = 0; axis < 3; ++axis) {
    if (map.counts[axis] == 1 || lattice.counts[axis] == 1) continue;
    const double spacing = (map.last[axis] - map.first[axis]) / (map.counts[axis] - 1);
    parts.counts[axis] = static_cast<int>(
        std::clamp(std::ceil(2 * lattice.step / spacing), 1.0, lattice.counts.y > 1 ? 2.0 : 6.0));
  }
  const VoxelBox nodes{{}, lattice.counts};
  std::vector<float> slownesses(nodes.voxels());
  for (std::size_t node = 0; node < slownesses.size(); ++node) {
    double sum = 0;
    for (std::size_t part = 0; part < parts.voxels(); ++part) {
      const Vec3 within = (Vec3(parts.index(part)) + 0.5) / Vec3(parts.counts) - 0.5;
      sum += slowness_at(map, lattice.origin + lattice.step * (Vec3(nodes.index(node)) + within));
    }
    slownesses[node] = static_cast<float>(recipe.sound_speed * sum / static_cast<double>(parts.voxels()));
  }
  return slownesses;
}

std::vector<float> sampled_surfaces(const Recipe& recipe, const Extent& sources, double scale) {
  const Refraction& refraction = recipe.refraction.value();
  const std::vector<const Surface*> surfaces = refraction.surfaces();
  double first = 0;
  double spacing = 1 / scale;
  double count = 2;
  if (!refraction.medium.map && !refraction.common_normal()) {
    Extent extent = grid_extent(recipe.grid);
    extent.add(sources.low);
    extent.add(sources.high);
    // A ray may cross a sloping surface beside both its ends.
    const double wall = depth_at(*surfaces.back(), extent.middle().x);
    const double margin = (std::max(extent.high.z, wall) - extent.low.z) / 2;
    spacing = refraction.least_speed() / recipe.pulse.center_frequency / 2;
    while ((extent.size().x + 2 * margin) / spacing > most_surface_samples) spacing *= 2;
    first = std::floor((extent.low.x - margin) / spacing) * spacing;
    count = std::ceil((extent.high.x + margin - first) / spacing) + 2;
  }
  std::vector<float> table{static_cast<float>(first * scale), static_cast<float>(spacing * scale),
                           static_cast<float>(count)};
  table.resize(table.size() + static_cast<std::size_t>(count));
  for (const Surface* surface : surfaces) {
    for (int sample = 0; sample < count; ++sample)
      table.push_back(static_cast<float>(depth_at(*surface, first + sample * spacing) * scale));
  }
  return table;
}

}  // namespace glbeam
