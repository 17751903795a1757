// Where the tables of travel times have their nodes. Lengths are in metres here.
#pragma once

#include "core/model/recipe.hpp"
#include "core/schemes/region.hpp"

namespace glbeam {

/// What shaders bake of a medium; all 0 without one.
struct TableLayout {
  int layers = 0;
  bool radial = false;  ///< Of parallel layers, where a time depends only on two heights and a distance.
  bool volume = false;  ///< The other tables have several nodes along y.
};

TableLayout table_layout(const Recipe& recipe);

/// Nodes at whole multiples of `step`, so that any part of a grid gets the same times. Their third coordinate
/// is the depth below a surface, which is counted as in shaders/medium/surfaces.glsl.
struct NodeLattice {
  Vec3 origin{0};
  double step = 1;
  Vec3 counts{2};  ///< Whole numbers, which may be too large for any table.
  int surface = 0;

  [[nodiscard]] double nodes() const { return counts.x * counts.y * counts.z; }
};

/// The step at which linear interpolation keeps the times of a way into a layer within their bound.
double node_step(const Recipe& recipe, const Way& way, int layer);

/// Over the grid's box.
NodeLattice grid_lattice(const Recipe& recipe, double step);

/// Over the part of the grid's box that lies in a layer.
NodeLattice layer_lattice(const Recipe& recipe, const Way& way, int layer, double step);

/// Over the grid's box and the sources, and as much of the map round them as rays may stray into.
NodeLattice map_lattice(const Recipe& recipe, const Extent& sources, double step);

/// The mean slowness round each node, times the recipe's sound speed.
std::vector<float> node_slownesses(const Recipe& recipe, const NodeLattice& lattice);

/// As shaders/medium/surfaces.glsl has them, times `scale`.
std::vector<float> sampled_surfaces(const Recipe& recipe, const Extent& sources, double scale);

}  // namespace glbeam
