// Generated from meta/radix.meta. Do not edit.
#define RADIX_BINS 256
#define SORT_DIGITS 8
#define SORT_RUN 512
#define SORT_TILE 2048
#define SELECT_COLUMNS 32
#define SELECT_ROWS 128
struct SortQueue {
  ivec4 runs;
  ivec4 segments;
  ivec4 tiles;
};
struct SelectState {
  uint key;
  uint rank;
  uint total;
  uint peak;
  uint peak_voxel;
};
