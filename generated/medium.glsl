// Generated from meta/medium.meta. Do not edit.
#define NEVER_PATH 10000
#define TABLE_LANES 64
#define SWEEP_LANES 256
#define Times_back 0
#define Times_there 1
#define Times_fronts 2
struct LatticeRecord {
  vec3 origin;
  float step;
  ivec3 counts;
  int first_node;
  vec3 normal;
  int stride;
  float slowness;
  float straight;
  int surface;
  float deepest;
};
struct SourceRecord {
  vec3 position;
  int table;
  vec3 axis;
  float slowness;
  float delay;
  float pitch;
  float row_pitch;
  float programmed_delay;
};
struct LegRecord {
  float slowness;
  float height;
};
struct FrontRecord {
  int first_firing;
  int columns;
  int rows;
  int converging;
  float margin;
  float cycles_per_unit;
};
