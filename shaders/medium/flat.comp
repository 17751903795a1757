// Times through flat, parallel layers: a radial table for each height at which there are sources.
//
// The unknown is the ray's tangent in the fastest layer. The way to the side is concave in it, so Newton's steps from 0
// never overshoot; and the time is stationary, so what error they leave hardly shows.
#include "medium/surfaces.glsl"

// So that a node on a surface is still reached through its own layer.
const float THINNEST = 1e-7;

float source_height;
float node_height;

float thickness(int leg) {
  float from = leg == 0 ? source_height : legs[first_leg + leg - 1].height;
  return max(abs((leg == leg_count - 1 ? node_height : legs[first_leg + leg].height) - from), THINNEST);
}

void main() {
  int node = first_node + int(gl_GlobalInvocationID.x);
  if (node >= end_node) return;
  int table = int(gl_WorkGroupID.y);
  LatticeRecord nodes = lattices[lattice];
  vec3 coordinates = node_coordinates(nodes, node);
  float aside = coordinates.x;
  source_height = dot(sources[table].position, nodes.normal);
  node_height = (surface_depth(nodes.surface, 0.0) + coordinates.z) * nodes.normal.z;

  float least = 1e30;
  for (int leg = 0; leg < leg_count; ++leg) least = min(least, legs[first_leg + leg].slowness);
  float tangent = 0.0;
  for (int trial = 0; trial < 16; ++trial) {
    float reach = 0.0;
    float growth = 0.0;
    for (int leg = 0; leg < leg_count; ++leg) {
      float ratio = legs[first_leg + leg].slowness > least ? least / legs[first_leg + leg].slowness : 1.0;
      float bend = inversesqrt(1.0 + (1.0 - ratio * ratio) * tangent * tangent);
      reach += thickness(leg) * ratio * bend * tangent;
      growth += thickness(leg) * ratio * bend * bend * bend;
    }
    tangent = clamp(tangent + (aside - reach) / growth, 0.0, 1e6);
  }

  float cosine = inversesqrt(1.0 + tangent * tangent);
  float path = least * tangent * cosine * aside;
  vec2 leaving = vec2(0.0);
  for (int leg = 0; leg < leg_count; ++leg) {
    float slowness = legs[first_leg + leg].slowness;
    float ratio = slowness > least ? least / slowness : 1.0;
    vec2 direction = cosine * vec2(ratio * tangent, sqrt(1.0 + (1.0 - ratio * ratio) * tangent * tangent));
    path += thickness(leg) * slowness * direction.y;
    if (leg == 0) leaving = direction;
  }
  vec2 offset = vec2(aside, node_height - source_height);
  leaving -= nodes.straight * offset / max(length(offset), 1e-20);
  times[nodes.first_node + table * nodes.stride + node] =
      vec4(path - nodes.slowness * length(offset), leaving.x, 0.0, leaving.y);
}
