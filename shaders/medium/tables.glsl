// Reading travel times. Each layer has nodes of its own, so no interpolation crosses a surface, and all sources share
// them, so a voxel finds its cell once.
#include "across.glsl"
#include "medium/surfaces.glsl"

struct Cell {
  int node;
  int stride;
  ivec3 counts;
  vec3 fraction;
  float density;
  float slowness;
  float straight;
  float late;
  vec3 normal;
};

Cell cell_at(int kind, int layer, vec3 point) {
  LatticeRecord nodes = lattices[kind * LAYERS + layer];
  point.z -= surface_depth(nodes.surface, point.x);
  float density = 1.0 / nodes.step;
  vec3 place = (point - nodes.origin) * density;
  if (RADIAL != 0 && kind != Times_fronts) place.xy = vec2(0.0);
  ivec3 index = max(min(ivec3(place), nodes.counts - 2), 0);
  return Cell(nodes.first_node + (index.z * nodes.counts.y + index.y) * nodes.counts.x + index.x, nodes.stride,
              nodes.counts, place - vec3(index), density, nodes.slowness, nodes.straight,
              point.z > nodes.deepest ? float(NEVER_PATH) : 0.0, nodes.normal);
}

#define IN_PLANE(table, node, counts, fraction)                 \
  mix(mix(table[node], table[node + 1], fraction.x),            \
      mix(table[node + counts.x * counts.y], table[node + counts.x * counts.y + 1], fraction.x), fraction.z)
#if VOLUME
#define IN_CELL(table, node, counts, fraction) \
  mix(IN_PLANE(table, node, counts, fraction), IN_PLANE(table, node + counts.x, counts, fraction), fraction.y)
#else
#define IN_CELL IN_PLANE
#endif

// The path from a source to the cell's point, which lies at `offset` from it, and the direction in which the ray
// leaves the source, with the length of that offset.
float refracted_path(Cell cell, int source, vec3 offset, out vec3 leaving) {
  offset = across(offset, sources[source].axis);
  float range = length(offset);
  int node = cell.node + sources[source].table * cell.stride;
#if RADIAL
  vec3 lateral = across(offset, cell.normal);
  float aside = length(lateral);
  int column = min(int(aside * cell.density), cell.counts.x - 2);
  vec3 fraction = vec3(aside * cell.density - float(column), 0.0, cell.fraction.z);
  vec4 beyond = IN_PLANE(times, node + column, cell.counts, fraction);
  beyond.yzw = beyond.y * lateral / max(aside, 1e-20) + beyond.w * cell.normal;
#else
  vec4 beyond = IN_CELL(times, node, cell.counts, cell.fraction);
#endif
  leaving = cell.straight * offset + range * beyond.yzw;
  return sources[source].delay + range * cell.slowness * sources[source].slowness + beyond.x + cell.late;
}
