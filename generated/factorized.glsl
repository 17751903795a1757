// Generated from meta/factorized.meta. Do not edit.
#define MERGE_BAND 6
#define MERGE_RUN 4
#define MERGE_LOAD 2
#define TAP_STEPS 128
#define COLUMN_BLOCK 4
#define DELAY_MARGIN 512
#define DELAY_LANES 16
#define DELAY_SHARE 512
#define Algorithm_direct 0
#define Algorithm_factorized 1
#define Algorithm_auto_ 2
struct DelayJob {
  ivec3 boxes;
  int first_group;
  ivec3 first_box;
  int first_delay;
  ivec3 size;
  int first_transmit;
  vec3 centre;
  int first_receiver;
  ivec3 parent_size;
  int box_delays;
  vec3 parent_centre;
  int lines_first;
  ivec3 slab_first;
  int marks_unheard;
  ivec3 slab_counts;
  ivec3 counts;
};
struct MergeJob {
  ivec3 boxes;
  int first_group;
  ivec3 parents;
  int frames;
  ivec3 siblings;
  int runs;
  ivec3 skipped;
  int inputs;
  ivec3 others;
  int first_weight;
  ivec4 input_strides;
  ivec4 output_strides;
  ivec3 input_boxes;
  int last_start;
  ivec3 output_boxes;
  float offset;
  ivec3 delays;
  int merges_receivers;
  ivec2 receiver_strides;
  int is_last;
  int outputs;
};
struct FinishJob {
  ivec3 boxes;
  int first_group;
  ivec3 size;
  int first_frame;
  ivec3 corner;
  int frames;
  ivec3 first;
  int is_first;
  ivec3 end;
  int is_last;
  ivec3 counts;
  float gain;
  ivec3 records;
  float offset;
  ivec3 input_strides;
  float lowest;
  ivec3 input_boxes;
  float highest;
  ivec4 delays;
};
