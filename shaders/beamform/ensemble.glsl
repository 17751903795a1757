// Many frames. One delay, window and carrier serve BLOCK frames, which leaves little but the loads; frames are
// interleaved so that those are 16 bytes wide. Rows are [transmit][receiver][BLOCK / INTERLEAVE].

Entry entries[BLOCK / INTERLEAVE];
Pair fraction;
Factor factor;

// Adds the term that was last fetched for frame i.
Pair add_fetched(Pair sum, int i) {
  return add_product(sum, evaluate(entries[i / INTERLEAVE], i % INTERLEAVE, from_pair(fraction).x), factor);
}

void beamform(vec3 point, int row, int voxel, int batch) {
  const int LOADS = BLOCK / INTERLEAVE;
  vec2 sums[BLOCK];
  for (int i = 0; i < BLOCK; ++i) sums[i] = vec2(0.0);
  for (int i = 0; i < LOADS; ++i) entries[i] = no_entry();
  fraction = Pair(0);
  factor = as_factor(vec2(0.0));

  for (int t = 0; t < transmit_count; ++t) {
    float beam = transmit_weight(first_transmit + t, point);
    float way_there = transmit_path(first_transmit + t, point);
    for (int begin = 0; begin < (beam > 0.0 ? receiver_count : 0); begin += FLUSH) {
      Pair partial[BLOCK];
      for (int i = 0; i < BLOCK; ++i) partial[i] = Pair(0);
      int end = min(begin + FLUSH, receiver_count);
      for (int r = begin; r < end; ++r) {
        float weight;
        float path = way_there + receive_path(first_receiver + r, point, weight);
        if (weight > 0.0) {
          float next_fraction;
          uint place = locate(path, next_fraction);
          Row start = row_at(row + (t * receiver_count + r) * LOADS);
          for (int i = 0; i < BLOCK; ++i) {
            partial[i] = add_fetched(partial[i], i);
            if ((i + 1) % INTERLEAVE == 0) entries[i / INTERLEAVE] = fetch(start, i / INTERLEAVE, place);
          }
          fraction = shorten(vec2(next_fraction));
          factor = as_factor(beam * weight * carrier(path));
        }
      }
      for (int i = 0; i < BLOCK; ++i) sums[i] += widen(partial[i]);
    }
  }
  for (int i = 0; i < BLOCK; ++i) sums[i] += widen(add_fetched(Pair(0), i));
  // All at once, or each store would wait for its own.
  uint frame_peaks[BLOCK];
  for (int i = 0; i < BLOCK; ++i) frame_peaks[i] = peaks[min(batch * BLOCK + i, frames - 1)];
  for (int i = 0; i < BLOCK; ++i) {
    if (batch * BLOCK + i >= frames) return;
    store(Sums(sums[i], vec2(0.0), 0.0), voxel, batch * BLOCK + i, frame_peaks[i]);
  }
}
