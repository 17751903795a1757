// Generated from meta/views.meta. Do not edit.
#define VIEW_TILE 8
#define SectorUse_none 0
#define SectorUse_crop 1
#define SectorUse_scan 2
struct OutlineSegment {
  vec4 ends;
  vec2 nearness;
  uint color;
  float width;
};
