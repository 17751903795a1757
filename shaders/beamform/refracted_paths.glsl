// Paths through a medium, as core/stages/medium/reference.cpp has them. A transmit has a record for each layer: a plane
// wave as it is there, a single source, or a wave whose front has a table. Receiver r is source r.
#include "medium/tables.glsl"

int voxel_layer;
Cell back_cell;
Cell there_cell;
Cell front_cell;

void enter_medium(vec3 point) {
  voxel_layer = 0;
#if LAYERS > 1  // After a loop that never runs, NVIDIA's compiler would read every lattice from the first one's place.
  for (int layer = 1; layer < LAYERS; ++layer) {
    if (point.z >= surface_depth(layer, point.x)) voxel_layer = layer;
  }
#endif
  back_cell = cell_at(Times_back, voxel_layer, point);
  there_cell = cell_at(Times_there, voxel_layer, point);
  front_cell = cell_at(Times_fronts, voxel_layer, point);
}

int record_of(int t) { return t * LAYERS + voxel_layer; }

bool is_wave(int t, int wave) {
  return PATHS == Paths_any ? transmits[t].wave == wave : wave == (PATHS == Paths_planes ? Wave_plane : Wave_point);
}

vec2 front_at(int t) {
  int node = front_cell.node + transmits[t].first_firing * front_cell.stride;
  return IN_CELL(fronts, node, front_cell.counts, front_cell.fraction);
}

float transmit_path(int t, vec3 point) {
  t = record_of(t);
  if (is_wave(t, Wave_plane)) return transmits[t].offset + dot(point, transmits[t].direction) + there_cell.late;
  if (is_wave(t, Wave_delays)) return transmits[t].offset + front_at(t).x + there_cell.late;
  vec3 leaving;
  return transmits[t].offset + refracted_path(there_cell, transmits[t].first_firing, point - transmits[t].source, leaving);
}

float transmit_weight(int t, vec3 point) {
#if TRANSMIT_APODIZATION
  t = record_of(t);
  vec3 offset = point - transmits[t].origin;
  if (is_wave(t, Wave_delays)) {
    float outside = front_at(t).y;
    return outside < 1.0 ? (0.5 + 0.5 * cos(PI * max(outside, 0.0))) * beam_weight(t, offset) : 0.0;
  }
  if (is_wave(t, Wave_point)) refracted_path(there_cell, transmits[t].first_firing, point - transmits[t].source, offset);
  return beam_weight(t, offset);
#else
  return 1.0;
#endif
}

float receive_path(int r, vec3 position, vec3 point, out float weight) {
  vec3 leaving;
  float path = refracted_path(back_cell, r, point - position, leaving);
  float depth = dot(leaving, receivers[r].normal);
  vec3 lateral = leaving - depth * receivers[r].normal;
  weight = window(clamp(float(faces(depth)) - dot(lateral, lateral) * radius_factor(depth), 0.0, 1.0));
  if (back_cell.late > 0.0) weight = 0.0;
  return path;
}
