// Finds the displacement d, in shifts, for which each look's phase is -dot(wave, d), by least squares.
//
// Phases wrap, and the envelope does not. For a Gaussian band the correlation falls as exp(-s (shift - d)^2), where
// `same` gives s. So `ahead` over `behind` tells the axial part of d roughly, and that picks each phase's turn.

const float TURN = 6.283185307;

void main() {
  int voxel = first + int(gl_GlobalInvocationID.x);
  if (voxel >= voxels) return;
  float strongest = 1e-37;
  // The geometric mean of the looks that reach the voxel, since each has grating and side lobes of its own.
  vec2 log_power = vec2(0.0);
  for (int look = 0; look < looks; ++look) {
    LookReading reading = readings[voxel * looks + look];
    strongest = max(strongest, reading.weight);
    if (reading.power > 0.0) log_power += vec2(log2(reading.power), 1.0);
  }

  mat3 normal = mat3(0.0);
  vec4 envelope = vec4(1e-20);
  for (int look = 0; look < looks; ++look) {
    LookReading reading = readings[voxel * looks + look];
    float weight = reading.weight / strongest * (reading.weight / strongest);
    normal += weight * outerProduct(reading.wave, reading.wave);
    envelope += weight * vec4(reading.ahead, reading.behind, reading.same, 1.0);
  }
  vec3 displacement = vec3(0.0);
  float trace = normal[0][0] + normal[1][1] + normal[2][2];
  if (trace > 1e-6) {
    // What no look sees stays 0.
    mat3 inverted = inverse(normal / trace + mat3(1e-5));
    float fall = max(-log(envelope.z / envelope.w), 1e-4);
    displacement.z = clamp(log(envelope.x / envelope.y) / (4.0 * fall), -5.0, 5.0);
    for (int pass = 0; pass < 2; ++pass) {
      vec3 right = vec3(0.0);
      for (int look = 0; look < looks; ++look) {
        LookReading reading = readings[voxel * looks + look];
        float weight = reading.weight / strongest * (reading.weight / strongest);
        float turns = round((-dot(reading.wave, displacement) - reading.phase) / TURN);
        right -= weight * reading.wave * (reading.phase + TURN * turns);
      }
      displacement = inverted * (right / trace);
    }
  }
  vec3 velocity = displacement * velocity_per_shift;
  for (int axis = 0; axis < 3; ++axis) vectors[3 * voxel + axis] = velocity[axis];
  speed[voxel] = length(velocity);
  power[voxel] = log_power.y > 0.0 ? exp2(log_power.x / log_power.y) : 0.0;
}
