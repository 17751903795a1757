// `surfaces` holds the x of the first sample, their spacing and their count, and then the depths of each surface:
// z = 0, the top of each further layer, and the back wall.

int surface_samples() { return int(surfaces[2]); }

vec2 surface_sample(int surface, int i) {
  return vec2(surfaces[0] + float(i) * surfaces[1], surfaces[3 + surface * surface_samples() + i]);
}

float surface_depth(int surface, float x) {
  float place = (x - surfaces[0]) / surfaces[1];
  int i = clamp(int(place), 0, surface_samples() - 2);
  return mix(surface_sample(surface, i).y, surface_sample(surface, i + 1).y, place - float(i));
}

vec3 node_coordinates(LatticeRecord nodes, int node) {
  ivec3 counts = nodes.counts;
  return nodes.origin + nodes.step * vec3(node % counts.x, node / counts.x % counts.y, node / (counts.x * counts.y));
}

vec3 node_position(LatticeRecord nodes, int node) {
  vec3 coordinates = node_coordinates(nodes, node);
  return coordinates + vec3(0.0, 0.0, surface_depth(nodes.surface, coordinates.x));
}
