// Few transmits, and point receivers on a flat lattice of columns (along u) and lines (along v), at any spacing.
// `receivers` holds the columns' positions, then the lines'. Rows are [transmit][column / BLOCK][line][BLOCK].
//
// With BLOCK columns' squared distances in registers, a term's squared distance is one addition. Only its root is
// left to the special-function unit: the traces come with the carrier's phase at the middle of each entry, and the
// rest of the phase, like the window, is a polynomial that half floats evaluate for two terms at once.

// hann_slope is nearly the product of its values for the column and for the line, which leaves a term one product
// and a square. The window is then right to 4e-4, as near as a half float comes, and exact along both axes.
#define SPLIT_WINDOW (WINDOW == Window_hann && HALF_STORAGE == 1)

Entry entries[BLOCK];
// Of two terms each: the place within the entry, and the carrier from the entry's middle times the window.
Pair fractions[BLOCK / 2];
Pair cosines[BLOCK / 2];
Pair sines[BLOCK / 2];

// A sum of terms times the carrier's cosine, and one times its sine over SINE_SCALE.
struct Products {
  Pair with_cosine;
  Pair with_sine;
};
Products of_line;
Products of_lines;
Pair line_weight;  // Of the line that was last fetched.

#define RADIANS_PER_ENTRY (radians_per_unit / float(ROW_ENTRIES - 1))

#if SLOW_CARRIER
#define SINE_SCALE RADIANS_PER_ENTRY
// Within a quarter turn either way, and 6e-4. Each holds one coefficient twice.
Pair series[4];
void prepare_carrier() {
  float square = RADIANS_PER_ENTRY * RADIANS_PER_ENTRY;
  series = Pair[](shorten(vec2(-0.49670 * square)), shorten(vec2(0.03705 * square * square)),
                  shorten(vec2(-0.16605 * square)), shorten(vec2(0.00761 * square * square)));
}

void set_carrier(int pair, vec2 fraction, Short2 weights) {
  fractions[pair] = shorten(fraction);
  Short2 f = from_pair(fractions[pair]);
  Short2 square = f * f;
  Short2 weighted = square * weights;
  cosines[pair] = to_pair((from_pair(series[1]) * square + from_pair(series[0])) * weighted + weights);
  sines[pair] = to_pair(((from_pair(series[3]) * square + from_pair(series[2])) * weighted + weights) * f);
}
#else
#define SINE_SCALE 1.0
void prepare_carrier() {}

void set_carrier(int pair, vec2 fraction, Short2 weights) {
  fractions[pair] = shorten(fraction);
  cosines[pair] = to_pair(from_pair(shorten(cos(fraction * RADIANS_PER_ENTRY))) * weights);
  sines[pair] = to_pair(from_pair(shorten(sin(fraction * RADIANS_PER_ENTRY))) * weights);
}
#endif

Pair add_scaled(Pair sum, Short2 value, Short factor) { return to_pair(value * factor + from_pair(sum)); }

void add_fetched(int i) {
  Short2 value = evaluate(entries[i], 0, from_pair(fractions[i / 2])[i % 2]);
  of_line.with_cosine = add_scaled(of_line.with_cosine, value, from_pair(cosines[i / 2])[i % 2]);
  of_line.with_sine = add_scaled(of_line.with_sine, value, from_pair(sines[i / 2])[i % 2]);
}

void end_line() {
  of_lines.with_cosine = add_scaled(of_lines.with_cosine, from_pair(of_line.with_cosine), from_pair(line_weight).x);
  of_lines.with_sine = add_scaled(of_lines.with_sine, from_pair(of_line.with_sine), from_pair(line_weight).x);
  of_line = Products(Pair(0), Pair(0));
}

vec2 flush() {
  vec2 sum = widen(of_lines.with_cosine) + widen(of_lines.with_sine).yx * vec2(-SINE_SCALE, SINE_SCALE);
  of_lines = Products(Pair(0), Pair(0));
  return sum;
}

vec2 sum_lattice(vec2 place, float depth, float way_there, int row) {
  float to_radius = radius_factor(depth);
  int first_line = first_receiver + receiver_count;
  of_line = of_lines = Products(Pair(0), Pair(0));
  line_weight = Pair(0);
  for (int i = 0; i < BLOCK; ++i) {
    entries[i] = no_entry();
    fractions[i / 2] = cosines[i / 2] = sines[i / 2] = Pair(0);
  }

  vec2 sum = vec2(0.0);
  for (int first = 0; first < receiver_count; first += BLOCK) {
    vec2 column_squares[BLOCK / 2];
    Pair column_slopes[BLOCK / 2];
    Pair column_radii[BLOCK / 2];  // Squared, and times the slopes.
    float nearest = 1.0;
    for (int i = 0; i < BLOCK / 2; ++i) {
      int column = first_receiver + first + 2 * i;
      vec2 offsets = place.x - vec2(receivers[column].position.x, receivers[column + 1].position.x);
      column_squares[i] = offsets * offsets;
      vec2 radii = min(column_squares[i] * to_radius, 2.0);
      vec2 slopes = vec2(hann_slope(1.0 - radii.x), hann_slope(1.0 - radii.y));
      column_slopes[i] = shorten(slopes);
      column_radii[i] = shorten(radii * slopes);
      nearest = min(nearest, min(radii.x, radii.y));
    }
    float position = receivers[first_line].position.x;
    for (int begin = 0; begin < (nearest < 1.0 ? partner_count : 0); begin += FLUSH / BLOCK) {
      int end = min(begin + FLUSH / BLOCK, partner_count);
      for (int line = begin; line < end; ++line) {
        float offset = place.y - position;
        position = receivers[first_line + line + 1].position.x;
        float line_inside = 1.0 - offset * offset * to_radius;
        if (nearest < line_inside) {
          float line_square = offset * offset + (depth * depth + 1e-20);
          Row start = row_at(row + first * partner_count + line * BLOCK);
          for (int i = 0; i < BLOCK / 2; ++i) {
#if SPLIT_WINDOW
            Short2 cosine = from_pair(shorten(vec2(line_inside))) * from_pair(column_slopes[i]);
            cosine = clamp(cosine - from_pair(column_radii[i]), Short2(0.0), Short2(1.0));
            Short2 weights = cosine * cosine;
#else
            // Half floats would move a hard rim.
            vec2 inside = clamp(line_inside - column_squares[i] * to_radius, 0.0, 1.0);
            Short2 weights = from_pair(shorten(vec2(window(inside.x), window(inside.y))));
#endif
            vec2 fraction;
            for (int j = 0; j < 2; ++j) {
              float square = column_squares[i][j] + line_square;
              add_fetched(2 * i + j);
              entries[2 * i + j] = fetch(start, 2 * i + j, locate(fma(square, inversesqrt(square), way_there), fraction[j]));
            }
            set_carrier(i, fraction, weights);
          }
          end_line();
          float line_slope = SPLIT_WINDOW ? hann_slope(line_inside) : 1.0;
          line_weight = shorten(vec2(line_slope * line_slope));
        }
      }
      sum += flush();
    }
  }
  for (int i = 0; i < BLOCK; ++i) add_fetched(i);
  end_line();
  return sum + flush();
}

void beamform(vec3 point, int row, int voxel, int frame) {
  prepare_carrier();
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
