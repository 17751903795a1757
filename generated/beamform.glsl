// Generated from meta/beamform.meta. Do not edit.
#define Kernel_transmits 0
#define Kernel_pairs 1
#define Kernel_lattice 2
#define Kernel_ensemble 3
#define Paths_planes 0
#define Paths_sources 1
#define Paths_any 2
#define Receivers_points 0
#define Receivers_lines 1
#define Receivers_any 2
struct TransmitRecord {
  vec3 direction;
  float offset;
  vec3 source;
  int wave;
  vec3 axis;
  float cone_secant;
  vec3 origin;
  float margin;
  vec4 beam_across_0;
  vec4 beam_across_1;
  vec4 beam_sides_0;
  vec4 beam_sides_1;
  vec4 axial_focus;
  vec3 source_to_origin;
  int first_firing;
  vec3 leads;
  int firing_count;
};
struct ReceiverRecord {
  vec3 position;
  float weight;
  vec3 normal;
  int delayed_channel;
  vec3 axis;
  int begins;
};
