// From the fractional indices of a view's box to those of the image, as core/render/sector_frame.cpp does. Each
// sample is converted by itself, so no Cartesian copy is stored or interpolated a second time. Needs SECTOR and:
//
//   box_last      the box's last indices
//   from_apex_*   the offset from the apex, as planes over the box's indices
//   sector_first  the first azimuth, elevation and distance
//   sector_scale  from coordinates past those to fractions of the sector; 0 where there is one point
#include "generated/views.glsl"

#if SECTOR != SectorUse_none
vec3 sector_fractions(vec3 index) {
  vec3 offset = vec4(index, 1) * mat3x4(from_apex_x, from_apex_y, from_apex_z);
  // The angle of (0, 0) is undefined.
  if (offset.z == 0) offset.z = 1e-12;
  vec3 coordinates = vec3(atan(offset.x, offset.z), atan(offset.y, length(offset.xz)), length(offset));
  return (coordinates - sector_first) * sector_scale;
}

bool within_sector(vec3 index) {
  vec3 fractions = sector_fractions(index);
  return fractions == clamp(fractions, -1e-4, 1 + 1e-4);
}
#endif

#if SECTOR == SectorUse_scan
vec3 box_counts() { return box_last + 1; }

vec3 image_index(vec3 index) {
  vec3 fractions = sector_fractions(index);
  // A fan has one angle, and its distances are the second index.
  return (counts.z > 1 ? fractions : vec3(fractions.x + fractions.y, fractions.z, 0)) * vec3(counts - 1);
}
#else
vec3 box_counts() { return vec3(counts); }

vec3 image_index(vec3 index) { return index; }
#endif
