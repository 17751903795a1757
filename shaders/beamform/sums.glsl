// Summing across receivers, for each beamformer of core/stages/beamform/reference.cpp. Between partial sums the sum waits in
// `voxels` and the rest in `carried`.

struct Sums {
  vec2 echo;
  vec2 second;  // coherency: magnitudes; cf: energy; pcf: unit phasors; dmas: squared roots
  float weights;
};

vec2 unit(vec2 value) { return value * inversesqrt(max(dot(value, value), 1e-30)); }

// `heard` is a receiver's sum over the transmits, with the receiver's own weight, of magnitude `own`, in it.
void add_receiver(inout Sums sums, vec2 heard, float magnitudes, float weight, float own) {
#if BEAMFORMER == Beamformer_dmas
  vec2 root = unit(heard) * sqrt(weight * length(heard));
  sums.echo += root;
  sums.second += complex_product(root, root);
#else
  sums.echo += weight * heard;
  sums.weights += weight * own;
#if BEAMFORMER == Beamformer_coherency
  sums.second.x += weight * magnitudes;
#elif BEAMFORMER == Beamformer_cf
  sums.second.x += weight * dot(heard, heard) / max(own, 1e-20);
#elif BEAMFORMER == Beamformer_pcf
  sums.second += weight * own * unit(heard);
#endif
#endif
}

float ratio(float above, float below) { return below > 0.0 ? above / below : 0.0; }

vec2 finish(Sums sums) {
#if BEAMFORMER == Beamformer_coherency
  return sums.echo * ratio(length(sums.echo), sums.second.x);
#elif BEAMFORMER == Beamformer_cf
  return sums.echo * ratio(dot(sums.echo, sums.echo), sums.weights * sums.second.x);
#elif BEAMFORMER == Beamformer_pcf
  float mean = ratio(length(sums.second), sums.weights);
  return sums.echo * (1.0 - sqrt(max(1.0 - mean * mean, 0.0)));
#elif BEAMFORMER == Beamformer_dmas
  return 0.5 * length(complex_product(sums.echo, sums.echo) - sums.second) * unit(sums.echo);
#else
  return sums.echo;
#endif
}

// Marking the levels here spares the check a pass over the image. `peak` is the frame's, from `peaks`.
void mark_level(vec2 echo, int frame, uint peak) {
  float level = abs(echo.x) + abs(echo.y);
  int faint = level > faintest * uintBitsToFloat(peak) ? 0 : 1;
  if (level > 0.0) marks[(2 * frame + faint) * LEVEL_MARKS + int(gl_WorkGroupID.x % LEVEL_MARKS)] = 1u;
}

void store(Sums sums, int voxel, int frame, uint peak) {
  int index = frame * image_stride + voxel;
  if (is_first == 0) sums.echo += voxels[index];
#if BEAMFORMER != Beamformer_das
  if (is_first == 0) {
    sums.second += carried[index].xy;
    sums.weights += carried[index].z;
  }
  if (is_last == 0) carried[index] = vec4(sums.second, sums.weights, 0.0);
#endif
  if (is_last != 0) {
    sums.echo = finish(sums) * power_of_two(-scale_exponent(peak));
    mark_level(sums.echo, frame, peak);
  }
  voxels[index] = sums.echo;
}

void store(Sums sums, int voxel, int frame) { store(sums, voxel, frame, peaks[frame]); }
void store(vec2 echo, int voxel, int frame) { store(Sums(echo, vec2(0.0), 0.0), voxel, frame); }
