// A small job does not fill a GPU, so one dispatch does several. Each has some workgroups, in order.

// A delay of this or more marks a receiver whose aperture holds none of the box.
const float UNHEARD = 1e30;

// This invocation's job, and its number within that.
int find_job(out uint number) {
  int group = first_group + int(gl_WorkGroupID.x);
  int low = first_job;
  int high = first_job + job_count - 1;
  while (low < high) {
    int middle = (low + high + 1) / 2;
    if (jobs[middle].first_group <= group) low = middle; else high = middle - 1;
  }
  number = uint(group - jobs[low].first_group) * LANES + gl_LocalInvocationID.x;
  return low;
}

// Takes the fastest index off a number.
int take(inout uint number, int count) {
  uint rest = number >> findMSB(count);
  if ((count & (count - 1)) != 0) rest = number / uint(count);  // Most counts are powers of two.
  int index = int(number - rest * uint(count));
  number = rest;
  return index;
}

ivec3 take(inout uint number, ivec3 counts) {
  int x = take(number, counts.x);
  int y = take(number, counts.y);
  return ivec3(x, y, take(number, counts.z));
}

int offset_of(ivec3 index, ivec3 strides) { return index.x * strides.x + index.y * strides.y + index.z * strides.z; }
int number_of(ivec3 index, ivec3 counts) { return (index.z * counts.y + index.y) * counts.x + index.x; }
