// Runs a user's stage in place of the sum, on each voxel of a tile. The channels are [voxel of the box][receiver], and
// the box is the tile with the stage's reach above and below it, as far as the grid goes.

#include "user/common.glsl"
#include "user/voxels.glsl"

int stage_own = int(gl_GlobalInvocationID.x);
ivec3 stage_index = stage_tile_first + stage_index_of(stage_run.x + stage_own, stage_tile_counts);

vec3 position = stage_position_of(stage_index);

int stage_place(int receiver, int dz) {
  int reached = clamp(dz, -stage_reach, stage_reach);
  if (reached != dz) stage_marks[StageFault_beyond_reach] = 1;
  ivec3 at = stage_index + reached * ivec3(equal(ivec3(0, 1, 2), ivec3(stage_depth_index)));
  at = clamp(at, ivec3(0), stage_box_counts - 1);
  return ((at.z * stage_box_counts.y + at.y) * stage_box_counts.x + at.x) * receivers + receiver;
}

bool stage_has(int receiver) { return receiver >= 0 && receiver < receivers; }

vec2 channel(int receiver, int dz) { return stage_has(receiver) ? stage_channels[stage_place(receiver, dz)] : vec2(0.0); }
vec2 channel(int receiver) { return channel(receiver, 0); }
float window(int receiver) { return stage_has(receiver) ? stage_weights[stage_place(receiver, 0)] : 0.0; }
vec3 receiver_position(int receiver) { return stage_receivers[clamp(receiver, 0, receivers - 1)].xyz; }

void main() {
  if (stage_own < stage_run.y) stage_store(stage_run.z + stage_own, stage_result());
}
