// For each box and element, the path to the box's centre less that to its parent's. This is all the geometry that a
// merge needs. The last pass gets the whole path, from a job with no parents.
#define LANES 128
#define RECEIVER_SHAPE Receivers_any
#define WINDOW Window_uniform
#define TRANSMIT_APODIZATION 0
#include "generated/model.glsl"
#include "complex.glsl"
#include "beamform/paths.glsl"
#include "factorized/jobs.glsl"

// The centre of a box that juts out of its slab stays inside.
vec3 position_of(vec3 centre, DelayJob job) {
  vec3 index = vec3(job.slab_first) + min(centre, vec3(job.slab_counts - 1));
  return grid_origin + index.x * grid_step_x + index.y * grid_step_y + index.z * grid_step_z;
}

struct Element {
  vec3 position;
  vec3 normal;
  vec3 axis;
};

Element receiver_of(DelayJob job, int receiver) {
#if LATTICE
  int count = job.lines_first != 0 ? job.counts.y : job.counts.x;
  int slow = int((float(receiver) + 0.5) / float(count));  // Far quicker than a division of integers.
  ivec2 index = job.lines_first != 0 ? ivec2(slow, receiver - slow * count) : ivec2(receiver - slow * count, slow);
  return Element(vec3(receivers[job.first_receiver + index.x].position.x,
                      receivers[job.first_receiver + job.counts.x + index.y].position.x, lattice_normal.w),
                 vec3(0.0, 0.0, 1.0), vec3(0.0));
#else
  int record = job.first_receiver + receiver;
  return Element(receivers[record].position, receivers[record].normal, receivers[record].axis);
#endif
}

// In the frame of `receiver_of`.
vec3 seen_by_receivers(vec3 way) {
#if LATTICE
  return vec3(dot(way, lattice_u), dot(way, lattice_v), dot(way, lattice_normal.xyz));
#else
  return way;
#endif
}

vec3 offset_from(Element receiver, vec3 point) {
  return LATTICE == 1 ? point - receiver.position : across(point - receiver.position, receiver.axis);
}

// Whether the plane that touches the aperture's cone on the box's side has the whole box beyond it.
bool misses(Element receiver, vec3 offset, mat3 half_edges) {
  vec3 lateral = across(offset, receiver.normal);
  vec3 outward = lateral * (sqrt(aperture) * inversesqrt(dot(lateral, lateral) + 1e-20)) - receiver.normal;
  return aperture > 0.0 && dot(offset, outward) > dot(abs(outward * half_edges), vec3(1.0));
}

void main() {
  uint number;
  DelayJob job = jobs[find_job(number)];
  int first = take(number, DELAY_LANES);
  first += DELAY_SHARE * take(number, (job.box_delays + DELAY_SHARE - 1) / DELAY_SHARE);
  int table = job.first_delay + int(number) * job.box_delays;
  ivec3 corner = (job.first_box + take(number, job.boxes)) * job.size;
  if (number > 0u) return;

  vec3 centre = position_of(job.centre + vec3(corner), job);
  vec3 parent = position_of(job.parent_centre + vec3(corner & -job.parent_size), job);
  int end = min(first + DELAY_SHARE, job.box_delays);
  int transmit_entries = job.box_delays - job.counts.x * job.counts.y;
  int entry = first;
  for (; entry < min(end, transmit_entries); entry += DELAY_LANES) {
    int record = job.first_transmit + min(entry, job.counts.z - 1);
    float delay = job.size.x > 0 ? transmit_path(record, centre) : 0.0;
    delays[table + entry] = job.parent_size.x > 0 ? delay - transmit_path(record, parent) : delay;
  }

  vec3 half_size = 0.5 * vec3(min(job.size, job.slab_counts) - 1);
  mat3 half_edges = mat3(seen_by_receivers(grid_step_x) * half_size.x, seen_by_receivers(grid_step_y) * half_size.y,
                         seen_by_receivers(grid_step_z) * half_size.z);
  centre = seen_by_receivers(centre);
  parent = seen_by_receivers(parent);
  for (; entry < end; entry += DELAY_LANES) {
    Element receiver = receiver_of(job, entry - transmit_entries);
    vec3 offset = offset_from(receiver, centre);
    vec3 from_parent = offset_from(receiver, parent);
    float delay = job.size.x > 0 ? root(dot(offset, offset)) : 0.0;
    if (job.parent_size.x > 0) delay -= root(dot(from_parent, from_parent));
    delays[table + entry] = job.marks_unheard != 0 && misses(receiver, offset, half_edges) ? UNHEARD : delay;
  }
}
