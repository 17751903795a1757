// Elements that both transmit and receive. The trace from a to b and that from b to a have one delay and one phase,
// so they are interleaved and cost one load and one product between them; only their windows differ.
//
// BLOCK elements stay in registers, and their partners, themselves and all later elements, stream past. Rows are
// [element / BLOCK][partner][BLOCK]. The first trace of a row is received by the block's element, the second by the
// partner; where the partner is in the block, the second is zero, as it has a row of its own.

void beamform(vec3 point, int row, int voxel, int frame) {
  float time_zero = transmits[first_transmit].offset;
  vec2 echo = vec2(0.0);
  for (int first = 0; first < receiver_count; first += BLOCK) {
    float paths[BLOCK];
    Short weights[BLOCK];
    float any_weight = 0.0;
    for (int i = 0; i < BLOCK; ++i) {
      float weight;
      paths[i] = time_zero + receive_path(first_receiver + first + i, point, weight);
      weights[i] = Short(weight);
      any_weight += weight;
    }

    vec2 sums[BLOCK];
    for (int i = 0; i < BLOCK; ++i) sums[i] = vec2(0.0);
    for (int begin = first; begin < partner_count; begin += FLUSH) {
      Short2 partial[BLOCK];
      for (int i = 0; i < BLOCK; ++i) partial[i] = Short2(0.0);
      int end = min(begin + FLUSH, partner_count);
      for (int partner = begin; partner < end; ++partner) {
        float weight;
        float path = receive_path(first_receiver + partner, point, weight);
        if (weight + any_weight == 0.0) continue;
        Factor factor = as_factor(carrier(path));
        int start = (row + (partner - first) * BLOCK) * ROW_ENTRIES;
        for (int i = 0; i < BLOCK; ++i) {
          float fraction;
          int entry = start + locate(path + paths[i], fraction) + i * ROW_ENTRIES;
          Short2 values[2];
          read_traces(entry, Short(fraction), values);
          partial[i] = add_product(partial[i], values[0] * weights[i] + values[1] * Short(weight), factor);
        }
      }
      for (int i = 0; i < BLOCK; ++i) sums[i] += vec2(partial[i]);
    }
    for (int i = 0; i < BLOCK; ++i) echo += complex_product(sums[i], carrier(paths[i]));
    row += (partner_count - first) * BLOCK;
  }
  store(echo, voxel, frame);
}
