// When a wave of many firings reaches each node, and by how many margins the node lies outside its beam.
// core/stages/medium/reference.cpp has the rule, which is applied along each row of firings and then across the rows.
#include "complex.glsl"
#include "medium/tables.glsl"

struct Front {
  int count;
  float sum;
  vec3 head;  // The first three paths, and the last three.
  vec3 tail;
  vec3 lowest;  // Those round the least and the greatest that are not at an end.
  vec3 highest;
  vec4 outsides;  // Of the first, the last, the least and the greatest.
};

Front no_front() { return Front(0, 0.0, vec3(0.0), vec3(0.0), vec3(1e30), vec3(-1e30), vec4(0.0)); }

void add(inout Front front, vec2 arrival) {
  front.tail = vec3(front.tail.yz, arrival.x);
  front.sum += arrival.x;
  front.count += 1;
  if (front.count == 1) front.outsides.x = arrival.y;
  if (front.count == 3) front.head = front.tail;
  if (front.count >= 3 && front.tail.y < front.lowest.y) {
    front.lowest = front.tail;
    front.outsides.z = front.outsides.y;
  }
  if (front.count >= 3 && front.tail.y > front.highest.y) {
    front.highest = front.tail;
    front.outsides.w = front.outsides.y;
  }
  front.outsides.y = arrival.y;
}

// `margins` turns the rise of the path from the first and from the last firing to its neighbour into margins.
vec2 arrival_of(Front front, bool converging, vec2 margins) {
  if (front.count < 3) return vec2(front.count == 1 ? front.tail.z : min(front.tail.y, front.tail.z), front.outsides.y);
  bool convex = !converging || front.head.x + front.tail.z > 2.0 * front.sum / float(front.count);
  float order = convex ? 1.0 : -1.0;
  vec3 middle = order * (convex ? front.lowest : front.highest);
  float slope = 0.5 * (middle.z - middle.x);
  float bend = (middle.x - middle.y) + (middle.z - middle.y);
  vec2 ends = order * vec2(front.head.x, front.tail.z);
  float inner = bend > abs(slope) ? middle.y - 0.5 * slope * slope / bend : middle.y;
  if (inner < min(ends.x, ends.y)) return vec2(order * inner, convex ? front.outsides.z : front.outsides.w);

  vec2 rises = order * vec2(2.0 * (front.head.y - front.head.x) - 0.5 * (front.head.z - front.head.x),
                            2.0 * (front.tail.y - front.tail.z) - 0.5 * (front.tail.x - front.tail.z));
  vec2 outsides = front.outsides.xy;
  if (ends.y < ends.x) {
    ends = ends.yx;
    rises = rises.yx;
    margins = margins.yx;
    outsides = outsides.yx;
  }
  float rise = max(rises.x, 0.0);
  float beside = converging ? rise / max(rise + abs(rises.y), 1e-20) : 0.0;
  return vec2(order * mix(ends.x, ends.y, beside), length(vec2(outsides.x, rise * margins.x)));
}

// The sum of wavelets, each fainter the later it comes after the first.
struct Wavelets {
  float first;
  vec3 sum;  // Real part, imaginary part and weight.
};

void add(inout Wavelets wavelets, float periods) {
  float gap = min(abs(periods - wavelets.first), 60.0);
  vec3 later = exp(-0.5 * gap) * vec3(phasor(gap), 1.0);
  if (periods < wavelets.first) {
    wavelets = Wavelets(periods, vec3(complex_product(wavelets.sum.xy, later.xy), wavelets.sum.z * later.z) + vec3(1.0, 0.0, 1.0));
  } else {
    wavelets.sum += later;
  }
}

// In periods.
float diffraction(Wavelets bent, Wavelets straight) {
  vec2 turn = complex_product(bent.sum.xy, straight.sum.xy * vec2(1.0, -1.0));
  float cycles = fract(atan(turn.y, turn.x + 1e-20) / (2.0 * PI) + 0.3) - 0.3;
  float in_beam = clamp(10.0 * length(straight.sum.xy) / straight.sum.z - 1.0, 0.0, 1.0);
  return cycles * in_beam * clamp((min(bent.sum.z, straight.sum.z) - 10.0) / 4.0, 0.0, 1.0);
}

vec2 ranges(int one, int other, vec3 point) {
  return vec2(length(across(point - sources[one].position, sources[one].axis)),
              length(across(point - sources[other].position, sources[other].axis)));
}

void main() {
  int node = first_node + int(gl_GlobalInvocationID.x);
  if (node >= end_node) return;
  FrontRecord wave = waves[gl_WorkGroupID.y];
  LatticeRecord nodes = lattices[Times_fronts * LAYERS + layer];
  vec3 point = node_position(nodes, node);
  Cell cell = cell_at(Times_there, layer, point);
  cell.late = 0.0;

  Front rows = no_front();
  float earliest = 1e30;
  Wavelets bent = Wavelets(1e9, vec3(0.0));
  Wavelets straight = bent;
  for (int row = 0; row < wave.rows; ++row) {
    int first = wave.first_firing + row * wave.columns;
    Front columns = no_front();
    for (int i = first; i < first + wave.columns; ++i) {
      vec3 leaving;
      float path = refracted_path(cell, i, point - sources[i].position, leaving);
      earliest = min(earliest, path);
      add(columns, vec2(path, 0.0));
      if (wave.cycles_per_unit > 0.0) {
        add(bent, wave.cycles_per_unit * path);
        add(straight, wave.cycles_per_unit * (sources[i].programmed_delay + ranges(i, i, point).x));
      }
    }
    vec2 margins = ranges(first, first + wave.columns - 1, point) / max(sources[first].pitch * wave.margin, 1e-20);
    add(rows, arrival_of(columns, wave.converging != 0, margins));
  }
  int middle = wave.first_firing + wave.columns / 2;
  vec2 margins = ranges(middle, middle + (wave.rows - 1) * wave.columns, point) /
                 max(sources[middle].row_pitch * wave.margin, 1e-20);
  bool in_order = sources[middle].pitch > 0.0 || sources[middle].row_pitch > 0.0;
  vec2 arrival = in_order ? arrival_of(rows, wave.converging != 0, margins) : vec2(earliest, 0.0);
  if (wave.cycles_per_unit > 0.0) arrival.x += diffraction(bent, straight) / wave.cycles_per_unit;
  fronts[nodes.first_node + int(gl_WorkGroupID.y) * nodes.stride + node] = arrival;
}
