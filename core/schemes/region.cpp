#include "core/schemes/region.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "core/schemes/principal_axes.hpp"

namespace glbeam {
namespace {

// Positions that differ by no more than this, as calibrated ones do, resolve nothing.
double unresolved_length(const Coverage& coverage) {
  const double length = std::clamp(0.03 * coverage.width, coverage.wavelength / 2, 2 * coverage.wavelength);
  return std::max(std::min(length, coverage.width / 4), Aperture::length_tolerance);
}

Extent extent_in(const glm::dmat3& frame, const std::vector<Vec3>& points) {
  Extent extent;
  for (const Vec3& point : points) extent.add(point * frame);
  return extent;
}

// Where the elements' normals come nearest to meeting; between parallel panels, half way.
Vec3 geometric_focus(const Probe& elements) {
  Extent box;
  for (const Element& element : elements) box.add(element.position);
  glm::dmat3 normal_matrix(1e-3 * static_cast<double>(elements.size()));
  Vec3 offsets(0);
  for (const Element& element : elements) {
    normal_matrix += glm::dmat3(1) - glm::outerProduct(element.normal, element.normal);
    offsets += across(element.position - box.middle(), element.normal);
  }
  return box.middle() + glm::inverse(normal_matrix) * offsets;
}

// The ends of what was recorded along each element's normal. Elements that enclose a space image only that.
std::vector<Vec3> ends_of_normals(const Coverage& coverage) {
  const Vec3 focus = coverage.enclosing ? geometric_focus(coverage.elements) : Vec3(0);
  const auto [nearest, farthest] = coverage.ranges;
  std::vector<Vec3> ends;
  for (const Element& element : coverage.elements) {
    const double to_focus = glm::dot(focus - element.position, element.normal);
    const double margin = std::min({nearest, nearest_wavelengths * coverage.wavelength, to_focus / 4});
    const double far_side = coverage.enclosing ? 2 * to_focus - margin : farthest;
    for (const double range : {nearest, std::max(std::min(farthest, far_side), nearest)})
      ends.push_back(element.position + element.normal * range);
  }
  return ends;
}

glm::dmat3 region_frame(const Coverage& coverage, const std::vector<Vec3>& points) {
  const glm::dmat3 world(1);
  const auto is_thin_in = [&](const glm::dmat3& frame) {
    const Vec3 size = extent_in(frame, points).size();
    return std::min({size.x, size.y, size.z}) <= unresolved_length(coverage);
  };
  if (coverage.flat) {
    const Aperture& aperture = coverage.aperture;
    const glm::dmat3 own(aperture.tangents[0], aperture.tangents[1], aperture.normal);
    const Vec3 parts = glm::abs(aperture.normal);
    const bool tilted = std::max({parts.x, parts.y, parts.z}) < std::cos(1e-4);
    return tilted || (is_thin_in(own) && !is_thin_in(world)) ? own : world;
  }
  if (is_thin_in(world)) return world;
  const Vec3 plane = PrincipalAxes(points).axes[2];
  const Vec3 down = glm::normalize(across(std::abs(plane.z) < 0.9 ? world[2] : world[1], plane));
  Vec3 right = glm::cross(plane, down);
  if ((std::abs(right.x) > std::abs(right.y) ? right.x : right.y) < 0) right = -right;
  const glm::dmat3 own(right, glm::cross(down, right), down);
  return is_thin_in(own) ? own : world;
}

// Where the receivers do not resolve an axis, transmits that differ along it do, over their apertures.
void add_transmit_axes(const Coverage& coverage, const glm::dmat3& frame, Extent& extent) {
  Extent directions;
  Extent sources;
  Extent apertures;
  for (const Transmit* transmit : coverage.transmits) {
    if (transmit->wave == Wave::none) continue;
    directions.add(transmit->direction * frame);
    sources.add((transmit->wave == Wave::plane ? transmit->origin : transmit->source) * frame);
    apertures.add(transmit->origin * frame);
    for (const BeamSides& sides : transmit->beam) {
      for (const double offset : sides.offsets)
        apertures.add((transmit->origin + sides.across * offset) * frame);
    }
  }
  const double unresolved = unresolved_length(coverage);
  for (int axis = 0; axis < 3; ++axis) {
    if (extent.size()[axis] > unresolved) continue;
    if (directions.size()[axis] < 1e-3 && sources.size()[axis] <= unresolved) continue;
    extent.low[axis] = std::min(extent.low[axis], apertures.low[axis]);
    extent.high[axis] = std::max(extent.high[axis], apertures.high[axis]);
  }
}

// Beams widen the region, and bring it nearer where they are steered and the recording starts late.
Extent with_beams(const Coverage& coverage, const glm::dmat3& frame, Extent extent) {
  const auto [nearest, farthest] = coverage.ranges;
  const double least_depth = std::min(nearest, nearest_wavelengths * coverage.wavelength);
  for (const Ray& ray : coverage.beam_rays()) {
    const double cosine = glm::dot(ray.direction, coverage.aperture.normal);
    const double first = std::max({ray.ranges.nearest, nearest, least_depth / cosine});
    const double last = std::min(ray.ranges.farthest, farthest);
    if (!(first < last)) continue;
    for (const double range : {first, last}) extent.add((ray.start + ray.direction * range) * frame);
  }
  return extent;
}

// The normals of a closed shape that is not round lead past its sides.
void keep_within_closed_shape(const Coverage& coverage, const glm::dmat3& frame, Extent& extent) {
  Extent box;
  Vec3 opening(0);
  for (const Element& element : coverage.elements) {
    box.add(element.position * frame);
    opening += element.normal / static_cast<double>(coverage.elements.size());
  }
  if (glm::length(opening) > 0.1) return;
  extent = {glm::clamp(extent.low, box.low, box.high), glm::clamp(extent.high, box.low, box.high)};
}

}  // namespace

Region::Region(const Coverage& coverage) {
  const std::vector<Vec3> ends = ends_of_normals(coverage);
  frame = region_frame(coverage, ends);
  Extent resolved = extent_in(frame, ends);
  if (coverage.enclosing) keep_within_closed_shape(coverage, frame, resolved);
  add_transmit_axes(coverage, frame, resolved);
  extent = with_beams(coverage, frame, resolved);
  for (int axis = 0; axis < 3; ++axis) {
    if (resolved.size()[axis] <= unresolved_length(coverage))
      extent.low[axis] = extent.high[axis] = resolved.middle()[axis];
  }
}

}  // namespace glbeam
