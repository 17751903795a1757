// The ensemble kernel for many frames at full precision, where a load for each term would be more than the cache delivers.
//
// TEAM invocations share their voxels, which lie in a row, and divide the frames. Each finds the terms of its own voxel, FLUSH
// receivers at a time, and then adds those of all the team's voxels for its own frames. Neighbours mostly fall between the same two
// samples, and then need no load. Rows are [transmit][receiver][BLOCK / TEAM].

const int OWN_FRAMES = BLOCK / TEAM;
const uint TEAMS = TILE_X * TILE_Y / TEAM;

uint member = gl_LocalInvocationIndex % TEAM;
uint team = gl_LocalInvocationIndex / TEAM;

// The odd stride is against bank conflicts.
uint slot_of(int step, uint voxel) { return (step * TEAM + voxel) * (TEAMS + 1u) + team; }

// `mark` tells the team that the receiver's aperture reaches one of its voxels.
void share_term(int step, int mark, float path, float weight) {
  float fraction;
  uint place = locate(path, fraction);
  team_terms[slot_of(step, member)] = vec4(uintBitsToFloat(place), fraction, weight * carrier(path));
  if (weight > 0.0) team_marks[step * TEAMS + team] = mark;
}

void add_terms(int step, Row start, inout vec2 sums[TEAM * OWN_FRAMES]) {
  Entry entries[OWN_FRAMES];
  uint held = 0u;
  for (int v = 0; v < TEAM; ++v) {
    vec4 term = team_terms[slot_of(step, v)];
    uint place = floatBitsToUint(term.x);
    if (v == 0 || place != held) {
      for (int i = 0; i < OWN_FRAMES; ++i) entries[i] = fetch(start, i, place * TEAM + member);
    }
    held = place;
    for (int i = 0; i < OWN_FRAMES; ++i) {
      sums[v * OWN_FRAMES + i] = add_product(sums[v * OWN_FRAMES + i], evaluate(entries[i], 0, term.y), as_factor(term.zw));
    }
  }
}

// The team's voxels start at `voxel`, and `count` of them lie in the grid.
void beamform(vec3 point, int row, int voxel, int count, int batch) {
  vec2 sums[TEAM * OWN_FRAMES];
  for (int i = 0; i < TEAM * OWN_FRAMES; ++i) sums[i] = vec2(0.0);
  for (int step = 0; step < FLUSH; ++step) team_marks[step * TEAMS + team] = -1;

  for (int t = 0; t < transmit_count; ++t) {
    float beam = transmit_weight(first_transmit + t, point);
    float way_there = transmit_path(first_transmit + t, point);
    for (int begin = 0; begin < receiver_count; begin += FLUSH) {
      int trace = t * receiver_count + begin;
      barrier();
      for (int step = 0; step < FLUSH; ++step) {
        float weight;
        float path = way_there + receive_path(first_receiver + min(begin + step, receiver_count - 1), point, weight);
        share_term(step, trace, path, beam * weight);
      }
      barrier();
      int steps = min(FLUSH, receiver_count - begin);
      for (int step = 0; step < steps; ++step) {
        if (team_marks[step * TEAMS + team] == trace) add_terms(step, row_at(row + (trace + step) * OWN_FRAMES), sums);
      }
    }
  }
  for (int i = 0; i < OWN_FRAMES; ++i) {
    int frame = batch * BLOCK + i * TEAM + int(member);
    uint peak = peaks[min(frame, frames - 1)];
    for (int v = 0; v < TEAM; ++v) {
      if (v < count && frame < frames) store(Sums(sums[v * OWN_FRAMES + i], vec2(0.0), 0.0), voxel + v, frame, peak);
    }
  }
}
