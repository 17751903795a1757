// Elements that both transmit and receive. The trace from a to b and that from b to a have one delay and one phase,
// so they are interleaved and cost one load and one product between them; only their windows differ.
//
// BLOCK elements stay in registers, and their partners, themselves and all later elements, stream past. Rows are
// [element / BLOCK][partner][BLOCK]. The first trace of a row is received by the block's element, the second by the
// partner; where the partner is in the block, the second is zero, as it has a row of its own.

#define PAIR_ROWS (2 / INTERLEAVE)

Entry entries[BLOCK * PAIR_ROWS];
Pair fractions[BLOCK / 2];
Pair weights[BLOCK / 2];
Pair partner_weight;
Factor factor;

// Adds the pair that was last fetched for element i.
Pair add_fetched(Pair sum, int i) {
  Short fraction = from_pair(fractions[i / 2])[i % 2];
  Short2 own = evaluate(entries[i * PAIR_ROWS], 0, fraction) * from_pair(weights[i / 2])[i % 2];
  Short2 partners = evaluate(entries[i * PAIR_ROWS + PAIR_ROWS - 1], INTERLEAVE - 1, fraction);
  return add_product(sum, partners * from_pair(partner_weight) + own, factor);
}

void beamform(vec3 point, int row, int voxel, int frame) {
  float time_zero = transmits[record_of(first_transmit)].offset;
  vec2 echo = vec2(0.0);
  for (int first = 0; first < receiver_count; first += BLOCK) {
    float paths[BLOCK];
    float any_weight = 0.0;
    for (int i = 0; i < BLOCK; i += 2) {
      vec2 weight;
      for (int j = 0; j < 2; ++j) {
        paths[i + j] = time_zero + receive_path(first_receiver + first + i + j, point, weight[j]);
      }
      weights[i / 2] = shorten(weight);
      fractions[i / 2] = Pair(0);
      any_weight += weight.x + weight.y;
    }
    vec3 position = receivers[first_receiver + first].position;
    for (int i = 0; i < BLOCK * PAIR_ROWS; ++i) entries[i] = no_entry();
    partner_weight = Pair(0);
    factor = as_factor(vec2(0.0));

    for (int begin = first; begin < partner_count; begin += FLUSH) {
      Pair partial[BLOCK];
      for (int i = 0; i < BLOCK; ++i) partial[i] = Pair(0);
      int end = min(begin + FLUSH, partner_count);
      for (int partner = begin; partner < end; ++partner) {
        float weight;
        float path = receive_path(first_receiver + partner, position, point, weight);
        position = receivers[first_receiver + partner + 1].position;
        if (weight + any_weight > 0.0) {
          Row start = row_at(row + (partner - first) * BLOCK * PAIR_ROWS);
          for (int i = 0; i < BLOCK; i += 2) {
            vec2 fraction;
            for (int j = 0; j < 2; ++j) {
              partial[i + j] = add_fetched(partial[i + j], i + j);
              uint place = locate(path + paths[i + j], fraction[j]);
              for (int k = 0; k < PAIR_ROWS; ++k) {
                entries[(i + j) * PAIR_ROWS + k] = fetch(start, (i + j) * PAIR_ROWS + k, place);
              }
            }
            fractions[i / 2] = shorten(fraction);
          }
          partner_weight = shorten(vec2(weight));
          factor = as_factor(carrier(path));
        }
      }
      if (end == partner_count) {
        for (int i = 0; i < BLOCK; ++i) partial[i] = add_fetched(partial[i], i);
      }
      for (int i = 0; i < BLOCK; ++i) echo += complex_product(widen(partial[i]), carrier(paths[i]));
    }
    row += (partner_count - first) * BLOCK * PAIR_ROWS;
  }
  store(echo, voxel, frame);
}
