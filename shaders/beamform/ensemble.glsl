// Many frames. One delay, window and carrier serve BLOCK frames, which leaves little but the loads; frames are
// interleaved so that those are 16 bytes wide. Rows are [transmit][receiver][BLOCK / INTERLEAVE].

void beamform(vec3 point, int row, int voxel, int batch) {
  const int LOADS = BLOCK / INTERLEAVE;
  vec2 sums[BLOCK];
  for (int i = 0; i < BLOCK; ++i) sums[i] = vec2(0.0);

  for (int t = 0; t < transmit_count; ++t) {
    float beam = transmit_weight(first_transmit + t, point);
    if (beam == 0.0) continue;
    float way_there = transmit_path(first_transmit + t, point);
    for (int begin = 0; begin < receiver_count; begin += FLUSH) {
      Short2 partial[BLOCK];
      for (int i = 0; i < BLOCK; ++i) partial[i] = Short2(0.0);
      int end = min(begin + FLUSH, receiver_count);
      for (int r = begin; r < end; ++r) {
        float weight;
        float path = way_there + receive_path(first_receiver + r, point, weight);
        if (weight == 0.0) continue;
        Factor factor = as_factor(beam * weight * carrier(path));
        float fraction;
        int entry = (row + (t * receiver_count + r) * LOADS) * ROW_ENTRIES + locate(path, fraction);
        for (int i = 0; i < LOADS; ++i) {
          Short2 values[INTERLEAVE];
          read_traces(entry + i * ROW_ENTRIES, Short(fraction), values);
          for (int j = 0; j < INTERLEAVE; ++j) {
            partial[i * INTERLEAVE + j] = add_product(partial[i * INTERLEAVE + j], values[j], factor);
          }
        }
      }
      for (int i = 0; i < BLOCK; ++i) sums[i] += vec2(partial[i]);
    }
  }
  for (int i = 0; i < BLOCK; ++i) {
    if (batch * BLOCK + i < frames) store(sums[i], voxel, batch * BLOCK + i);
  }
}
