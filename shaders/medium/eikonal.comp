// First arrivals through a map. A workgroup sweeps one source's table row by row, and each node takes the quickest way
// from any point between its neighbours in the row before. Six sweeps, or four in a plane, meet rays of all directions.
//
// Nodes hold only what a path has beyond the straight line at the source's slowness. That is smooth even at the
// source, and zero in a uniform medium. Interpolating it linearly keeps the sweeps monotone, so they only ever fall.
#include "across.glsl"

LatticeRecord nodes;
SourceRecord source;
int table;

int node_at(ivec3 index) {
  index = clamp(index, ivec3(0), nodes.counts - 1);
  return (index.z * nodes.counts.y + index.y) * nodes.counts.x + index.x;
}

vec3 unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-30)); }

vec3 offset_of(ivec3 index) {
  vec3 offset = across(nodes.origin + nodes.step * vec3(index) - source.position, source.axis);
  return VOLUME != 0 ? offset : offset * vec3(1.0, 0.0, 1.0);
}

#define BETWEEN(values, part) mix(mix(values[0], values[1], part.x), mix(values[2], values[3], part.x), part.y)

// By way of the square that reaches from the node behind along `u` and `v`. In a plane `v` is zero.
vec4 from_square(ivec3 index, ivec3 u, ivec3 v, vec4 best) {
  ivec3 behind = index - forward;
  if (clamp(behind + u + v, ivec3(0), nodes.counts - 1) != behind + u + v) return best;
  vec4 corners[4];
  float slow[4];
  for (int i = 0; i < 4; ++i) {
    int node = node_at(behind + (i % 2) * u + (i / 2) * v);
    corners[i] = times[table + node];
    slow[i] = slownesses[node];
  }
  float own = slownesses[node_at(index)];
  vec3 offset = offset_of(index);
  vec2 part = vec2(-dot(offset, vec3(u)), -dot(offset, vec3(v))) / max(dot(offset, vec3(forward)), 1e-20);
  for (int trial = 0; trial < 3; ++trial) {
    part = clamp(part, 0.0, 1.0);
    vec3 back = nodes.step * (part.x * vec3(u) + part.y * vec3(v) - vec3(forward));
    vec3 aside = across(back, source.axis);
    vec3 from = offset + aside;
    // The difference of two distances, without subtracting them.
    float nearer = dot(aside, offset + from) / max(length(offset) + length(from), 1e-20);
    float slowness = 0.5 * (own + BETWEEN(slow, part));
    vec4 ray = BETWEEN(corners, part) + vec4(source.slowness * nearer + slowness * length(back), unit(from) - unit(offset));
    if (ray.x < best.x) best = ray;

    vec2 rise = vec2(mix(corners[1].x - corners[0].x, corners[3].x - corners[2].x, part.y),
                     mix(corners[2].x - corners[0].x, corners[3].x - corners[1].x, part.x));
    vec2 sines = (rise / nodes.step + source.slowness * vec2(dot(unit(from), vec3(u)), dot(unit(from), vec3(v)))) / slowness;
    sines = min(sines, 0.0);
    part = -sines * inversesqrt(max(1.0 - dot(sines, sines), 1e-4));
  }
  return best;
}

void update(ivec3 index) {
  int node = node_at(index);
  float range = length(offset_of(index));
  bool is_near = range < 2.0 * nodes.step;
  if (slowest > 0.0) {
    float slowness = is_near ? 0.5 * (slownesses[node] + source.slowness) : slowest;
    times[table + node] = vec4((slowness - source.slowness) * range, 0.0, 0.0, 0.0);
  } else if (!is_near) {
    vec4 best = times[table + node];
    for (int i = 0; i < (VOLUME != 0 ? 4 : 2); ++i) {
      best = from_square(index, i % 2 == 0 ? side : -side, VOLUME * (i < 2 ? other_side : -other_side), best);
    }
    times[table + node] = best;
  }
}

int along(ivec3 axis, ivec3 counts) { return abs(axis.x * counts.x + axis.y * counts.y + axis.z * counts.z); }

void main() {
  nodes = lattices[0];
  source = sources[int(gl_WorkGroupID.x)];
  table = nodes.first_node + source.table * nodes.stride;
  int width = along(side, nodes.counts);
  int row_nodes = width * along(other_side, nodes.counts);
  ivec3 start = max(-forward, 0) * (nodes.counts - 1);
  for (int row = first_row; row < end_row; ++row) {
    for (int i = int(gl_LocalInvocationID.x); i < row_nodes; i += SWEEP_LANES) {
      update(start + row * forward + (i % width) * side + (i / width) * other_side);
    }
    memoryBarrierBuffer();
    barrier();
  }
}
