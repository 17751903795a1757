// Times through any layers, in one plane: by Fermat's principle, from each surface to the next and to the nodes.
// A crossing holds the path to a sample of a surface, and the direction in which that ray left the source.
#include "medium/surfaces.glsl"

// The search looks at every so many samples, and then at all the segments round the best.
const int STRIDE = 4;

vec4 through_surface(int table, vec2 point) {
  int count = surface_samples();
  int first = crossings + table * count;
  int best = 0;
  float least = 1e30;
  for (int i = 0; i < count; i += STRIDE) {
    float path = times[first + i].x + slowness * distance(surface_sample(surface, i), point);
    if (path < least) best = i;
    least = min(least, path);
  }

  vec4 found = vec4(1e30);
  for (int k = 0; k < 2 * STRIDE; ++k) {
    int i = clamp(best - STRIDE + k, 0, count - 2);
    vec2 start = surface_sample(surface, i);
    vec2 segment = surface_sample(surface, i + 1) - start;
    float size = length(segment);
    // Along a segment the time is taken as linear, so Snell's law gives the crossing.
    float sine = clamp((times[first + i + 1].x - times[first + i].x) / (size * slowness), -0.999999, 0.999999);
    vec2 offset = point - start;
    float height = abs(offset.x * segment.y - offset.y * segment.x) / size;
    float along = dot(offset, segment) / size - height * sine * inversesqrt(1.0 - sine * sine);
    float part = clamp(along / size, 0.0, 1.0);
    vec4 ray = mix(times[first + i], times[first + i + 1], part);
    ray.x += slowness * distance(part * segment, offset);
    if (ray.x < found.x) found = ray;
  }
  return found;
}

vec4 straight_line(vec2 offset, float line_slowness) {
  vec2 direction = offset / max(length(offset), 1e-20);
  return vec4(line_slowness * length(offset), direction.x, 0.0, direction.y);
}

void main() {
  int node = first_node + int(gl_GlobalInvocationID.x);
  if (node >= end_node) return;
  int table = int(gl_WorkGroupID.y);
  LatticeRecord nodes = lattices[max(lattice, 0)];
  vec2 point = lattice < 0 ? surface_sample(surface + 1, node) : node_position(nodes, node).xz;
  vec2 offset = point - sources[table].position.xz;
  vec4 ray = surface == 0 ? straight_line(offset, slowness) : through_surface(table, point);
  if (lattice < 0) {
    times[next_crossings + table * surface_samples() + node] = ray;
  } else {
    times[nodes.first_node + table * nodes.stride + node] = ray - nodes.straight * straight_line(offset, nodes.slowness);
  }
}
