// Any transmits and receivers; at its best with many transmits. Rows are [receiver / BLOCK][transmit][BLOCK].
//
// The carrier's phase splits into a transmit part and a receive part. With BLOCK receivers' paths and sums in
// registers and the transmits streamed past them, no root, sine or window is left in the inner loop, and each
// receiver's sum over the transmits is at hand for the coherence beamformers and as a delayed channel.

// Receivers whose transmits all miss the voxel are not of its aperture, which matters to all but a plain sum.
#define ASKS_IF_REACHED (TRANSMIT_APODIZATION == 1 && (DELAYED_CHANNELS > 0 || BEAMFORMER != Beamformer_das))

Entry entries[BLOCK];
Pair fractions[BLOCK / 2];
Factor factor;
float magnitudes[BLOCK];

// Adds the term that was last fetched for receiver i.
Pair add_fetched(Pair sum, int i) {
  Short2 value = evaluate(entries[i], 0, from_pair(fractions[i / 2])[i % 2]);
  if (BEAMFORMER == Beamformer_coherency) magnitudes[i] += length(widen(factor.for_real)) * length(vec2(value));
  return add_product(sum, value, factor);
}

#if DELAYED_CHANNELS
// Delayed channels lie in `voxels` as [voxel][channel], without the window, and zero outside it.
void store_channel(int voxel, int r, vec2 heard, float weight) {
  int index = voxel * DELAYED_CHANNELS + receivers[r].delayed_channel;
  if (receivers[r].delayed_channel < 0) return;
  heard = weight > 0.0 ? heard * power_of_two(-scale_exponent(peaks[0])) : vec2(0.0);
  if (is_first != 0 && receivers[r].begins != 0) {
    voxels[index] = heard;
    channel_weights[index] = weight;
  } else {
    voxels[index] += heard;
    if (weight > 0.0) channel_weights[index] = weight;
  }
}
#endif

void beamform(vec3 point, int row, int voxel, int frame) {
  Sums sums = Sums(vec2(0.0), vec2(0.0), 0.0);
  for (int first = first_receiver; first < first_receiver + receiver_count; first += BLOCK) {
    float paths[BLOCK];
    float weights[BLOCK];
    float any_weight = 0.0;
    for (int i = 0; i < BLOCK; ++i) {
      paths[i] = receive_path(first + i, point, weights[i]);
      any_weight += weights[i];
    }
    if (any_weight > 0.0) {
      vec2 heard[BLOCK];
#if ASKS_IF_REACHED
      float reached = 0.0;
#endif
      factor = as_factor(vec2(0.0));
      for (int i = 0; i < BLOCK; ++i) {
        heard[i] = vec2(0.0);
        magnitudes[i] = 0.0;
        entries[i] = no_entry();
        fractions[i / 2] = Pair(0);
      }
      for (int begin = 0; begin < transmit_count; begin += FLUSH) {
        Pair partial[BLOCK];
        for (int i = 0; i < BLOCK; ++i) partial[i] = Pair(0);
        int end = min(begin + FLUSH, transmit_count);
        for (int t = begin; t < end; ++t) {
          float weight = transmit_weight(first_transmit + t, point);
          if (weight > 0.0) {
            float path = transmit_path(first_transmit + t, point);
            Row start = row_at(row + t * BLOCK);
            for (int i = 0; i < BLOCK; i += 2) {
              vec2 fraction;
              for (int j = 0; j < 2; ++j) {
                partial[i + j] = add_fetched(partial[i + j], i + j);
                entries[i + j] = fetch(start, i + j, locate(path + paths[i + j], fraction[j]));
              }
              fractions[i / 2] = shorten(fraction);
            }
            factor = as_factor(weight * carrier(path));
#if ASKS_IF_REACHED
            reached = 1.0;
#endif
          }
        }
        for (int i = 0; i < BLOCK; ++i) heard[i] += widen(partial[i]);
      }
      for (int i = 0; i < BLOCK; ++i) {
        vec2 sum = complex_product(heard[i] + widen(add_fetched(Pair(0), i)), carrier(paths[i]));
#if ASKS_IF_REACHED
        weights[i] *= reached;
#endif
        add_receiver(sums, sum, magnitudes[i], weights[i], receivers[first + i].weight);
#if DELAYED_CHANNELS
        store_channel(voxel, first + i, sum, weights[i]);
#endif
      }
    }
#if DELAYED_CHANNELS
    else {
      for (int i = 0; i < BLOCK; ++i) store_channel(voxel, first + i, vec2(0.0), 0.0);
    }
#endif
    row += transmit_count * BLOCK;
  }
#if DELAYED_CHANNELS
  mark_level(sums.echo * power_of_two(-scale_exponent(peaks[0])), 0, peaks[0]);
#else
  store(sums, voxel, frame);
#endif
}
