// Few transmits, and point receivers on a flat lattice of columns (along u) and lines (along v), at any spacing.
// `receivers` holds the columns' positions, then the lines'. Rows are [transmit][column / BLOCK][line][BLOCK].
//
// With BLOCK columns' squared distances in registers, a term's squared distance is one addition. Its root, sine and
// cosine remain, and the window is a polynomial.

Entry entries[BLOCK];
Pair fractions[BLOCK / 2];
Pair rotations[BLOCK];  // The carrier, times the window.

// The real and the imaginary parts of the terms, each times its rotation.
Pair of_real;
Pair of_imaginary;

void add_fetched(int i) {
  Short2 value = evaluate(entries[i], 0, from_pair(fractions[i / 2])[i % 2]);
  of_real = to_pair(value.xx * from_pair(rotations[i]) + from_pair(of_real));
  of_imaginary = to_pair(value.yy * from_pair(rotations[i]) + from_pair(of_imaginary));
}

vec2 flush() {
  vec2 sum = widen(of_real) + widen(of_imaginary).yx * vec2(-1.0, 1.0);
  of_real = of_imaginary = Pair(0);
  return sum;
}

vec2 sum_lattice(vec2 place, float depth, float way_there, int row) {
  float to_radius = radius_factor(depth);
  int first_line = first_receiver + receiver_count;
  of_real = of_imaginary = Pair(0);
  for (int i = 0; i < BLOCK; ++i) {
    entries[i] = no_entry();
    fractions[i / 2] = rotations[i] = Pair(0);
  }

  vec2 sum = vec2(0.0);
  for (int first = 0; first < receiver_count; first += BLOCK) {
    float column_squares[BLOCK];
    float nearest = 1e30;
    for (int i = 0; i < BLOCK; ++i) {
      float offset = place.x - receivers[first_receiver + first + i].position.x;
      column_squares[i] = offset * offset;
      nearest = min(nearest, column_squares[i] * to_radius);
    }
    for (int begin = 0; begin < (nearest < 1.0 ? partner_count : 0); begin += FLUSH / BLOCK) {
      int end = min(begin + FLUSH / BLOCK, partner_count);
      for (int line = begin; line < end; ++line) {
        float offset = place.y - receivers[first_line + line].position.x;
        float line_inside = 1.0 - offset * offset * to_radius;
        if (nearest < line_inside) {
          float line_square = offset * offset + (depth * depth + 1e-20);
          uint start = row_at(row + first * partner_count + line * BLOCK);
          for (int i = 0; i < BLOCK; i += 2) {
            vec2 squares = vec2(column_squares[i], column_squares[i + 1]);
#if HALF_ARITHMETIC && WINDOW == Window_hann
            Short2 inside = from_pair(shorten(vec2(line_inside))) - from_pair(shorten(min(squares * to_radius, 2.0)));
            Short2 weights = hann(clamp(inside, Short2(0.0), Short2(1.0)));
#else
            vec2 inside = clamp(line_inside - squares * to_radius, 0.0, 1.0);
            Short2 weights = from_pair(shorten(vec2(window(inside.x), window(inside.y))));
#endif
            vec2 fraction;
            for (int j = 0; j < 2; ++j) {
              float square = squares[j] + line_square;
              float path = clamp(fma(square, inversesqrt(square), way_there), 0.0, 1.0);
              add_fetched(i + j);
              entries[i + j] = fetch(start, i + j, locate_within(path, fraction[j]));
              rotations[i + j] = to_pair(from_pair(shorten(carrier(path))) * weights[j]);
            }
            fractions[i / 2] = shorten(fraction);
          }
        }
      }
      sum += flush();
    }
  }
  for (int i = 0; i < BLOCK; ++i) add_fetched(i);
  return sum + flush();
}

void beamform(vec3 point, int row, int voxel, int frame) {
  vec2 place = vec2(dot(point, lattice_u), dot(point, lattice_v));
  float depth = dot(point, lattice_normal.xyz) - lattice_normal.w;
  vec2 echo = vec2(0.0);
  for (int t = 0; t < (faces(depth) ? transmit_count : 0); ++t) {
    float beam = transmit_weight(first_transmit + t, point);
    if (beam > 0.0) {
      echo += beam * sum_lattice(place, depth, transmit_path(first_transmit + t, point),
                                 row + t * receiver_count * partner_count);
    }
  }
  store(echo, voxel, frame);
}
