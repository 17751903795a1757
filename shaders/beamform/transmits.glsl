// Any transmits and receivers; at its best with many transmits. Rows are [receiver / BLOCK][transmit][BLOCK].
//
// The carrier's phase splits into a transmit part and a receive part. With BLOCK receivers' paths and sums in
// registers and the transmits streamed past them, no root, sine or window is left in the inner loop, and each
// receiver's sum over the transmits is at hand for the coherence beamformers.

void beamform(vec3 point, int row, int voxel, int frame) {
  Sums sums = Sums(vec2(0.0), vec2(0.0), 0.0);
  for (int first = 0; first < receiver_count; first += BLOCK) {
    float paths[BLOCK];
    float weights[BLOCK];
    float any_weight = 0.0;
    for (int i = 0; i < BLOCK; ++i) {
      paths[i] = receive_path(first_receiver + first + i, point, weights[i]);
      any_weight += weights[i];
    }
    if (any_weight == 0.0) continue;

    vec2 heard[BLOCK];
    float magnitudes[BLOCK];
    for (int i = 0; i < BLOCK; ++i) {
      heard[i] = vec2(0.0);
      magnitudes[i] = 0.0;
    }
    for (int begin = 0; begin < transmit_count; begin += FLUSH) {
      Short2 partial[BLOCK];
      for (int i = 0; i < BLOCK; ++i) partial[i] = Short2(0.0);
      int end = min(begin + FLUSH, transmit_count);
      for (int t = begin; t < end; ++t) {
        float weight = transmit_weight(first_transmit + t, point);
        if (weight == 0.0) continue;
        float path = transmit_path(first_transmit + t, point);
        Factor factor = as_factor(weight * carrier(path));
        int start = (row + first * transmit_count + t * BLOCK) * ROW_ENTRIES;
        for (int i = 0; i < BLOCK; ++i) {
          float fraction;
          int entry = start + locate(path + paths[i], fraction) + i * ROW_ENTRIES;
          Short2 value[1];
          read_traces(entry, Short(fraction), value);
          partial[i] = add_product(partial[i], value[0], factor);
          if (BEAMFORMER == Beamformer_coherency) magnitudes[i] += weight * length(vec2(value[0]));
        }
      }
      for (int i = 0; i < BLOCK; ++i) heard[i] += vec2(partial[i]);
    }
    for (int i = 0; i < BLOCK; ++i) {
      add_receiver(sums, complex_product(heard[i], carrier(paths[i])), magnitudes[i], weights[i],
                   receivers[first_receiver + first + i].weight);
    }
  }
  store(sums, voxel, frame);
}
