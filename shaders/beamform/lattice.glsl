// Few transmits, and point receivers on a flat lattice of columns (along u) and lines (along v), at any spacing.
// `receivers` holds the columns' positions, then the lines'. Rows are [transmit][column / BLOCK][line][BLOCK].
//
// With BLOCK columns' squared distances in registers, a term's squared distance is one addition. Its root, sine and
// cosine remain, and the window is a polynomial.

void beamform(vec3 point, int row, int voxel, int frame) {
  vec2 place = vec2(dot(point, lattice_u), dot(point, lattice_v));
  float depth = dot(point, lattice_normal.xyz) - lattice_normal.w;
  float to_radius = radius_factor(depth);
  int first_line = first_receiver + receiver_count;

  vec2 echo = vec2(0.0);
  for (int t = 0; t < transmit_count; ++t) {
    float beam = faces(depth) ? transmit_weight(first_transmit + t, point) : 0.0;
    if (beam == 0.0) continue;
    float way_there = transmit_path(first_transmit + t, point);
    vec2 sum = vec2(0.0);
    for (int first = 0; first < receiver_count; first += BLOCK) {
      float column_squares[BLOCK];
      float nearest = 1e30;
      for (int i = 0; i < BLOCK; ++i) {
        float offset = place.x - receivers[first_receiver + first + i].position.x;
        column_squares[i] = offset * offset;
        nearest = min(nearest, column_squares[i]);
      }
      if (nearest * to_radius >= 1.0) continue;

      for (int begin = 0; begin < partner_count; begin += FLUSH / BLOCK) {
        // The real and the imaginary part of a term, each times the carrier.
        Short2 of_real = Short2(0.0);
        Short2 of_imaginary = Short2(0.0);
        int end = min(begin + FLUSH / BLOCK, partner_count);
        for (int line = begin; line < end; ++line) {
          float offset = place.y - receivers[first_line + line].position.x;
          float line_inside = 1.0 - offset * offset * to_radius;
          if (nearest * to_radius >= line_inside) continue;
          float line_square = max(offset * offset + depth * depth, 1e-20);
          int start = (row + (t * receiver_count + first) * partner_count + line * BLOCK) * ROW_ENTRIES;
          for (int i = 0; i < BLOCK; ++i) {
            float square = column_squares[i] + line_square;
            float path = clamp(fma(square, inversesqrt(square), way_there), 0.0, 1.0);
            float fraction;
            int entry = start + locate(path, fraction) + i * ROW_ENTRIES;
            float weight = window(clamp(line_inside - column_squares[i] * to_radius, 0.0, 1.0));
            Short2 both = Short2(vec2(fraction, weight));
            Short2 value[1];
            read_traces(entry, both.x, value);
            Short2 rotation = Short2(carrier(path)) * both.y;
            of_real = value[0].xx * rotation + of_real;
            of_imaginary = value[0].yy * rotation + of_imaginary;
          }
        }
        vec2 imaginary = vec2(of_imaginary);
        sum += vec2(of_real) + vec2(-imaginary.y, imaginary.x);
      }
    }
    echo += beam * sum;
  }
  store(echo, voxel, frame);
}
