// Generated from meta/views.meta. Do not edit.
#define VIEW_TILE 8
struct OutlineSegment {
  vec4 ends;
  vec2 nearness;
  uint color;
  float width;
};
