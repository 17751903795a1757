#include "core/schemes/concave_surface.hpp"

#include <algorithm>
#include <cmath>

#include "core/schemes/principal_axes.hpp"

namespace glbeam {
namespace {

// Of the least spread to the greatest. An arc this thin turns by about two degrees either way.
constexpr double least_bend = 0.008;
constexpr std::size_t most_patches = 1024;

// Positions as seen along an axis, in which a cylinder is a curve. A zero axis leaves them in space.
struct Outline {
  Outline(std::span<const Vec3> positions, const Vec3& along)
      : axis(along),
        dimensions(along == Vec3(0) ? 3 : 2),
        points(projected(positions, along)),
        shape(points) {}

  static std::vector<Vec3> projected(std::span<const Vec3> positions, const Vec3& along) {
    std::vector<Vec3> result;
    for (const Vec3& position : positions) result.push_back(across(position, along));
    return result;
  }

  [[nodiscard]] double thickness() const { return shape.spreads[dimensions - 1]; }

  Vec3 axis;
  int dimensions;
  std::vector<Vec3> points;
  PrincipalAxes shape;
};

// The least-squares circle or sphere, if the points keep to it far better than to a line or a plane.
std::optional<ConcaveSurface> round_surface(const Outline& outline) {
  const PrincipalAxes& shape = outline.shape;
  const auto count = static_cast<double>(outline.points.size());
  Vec3 moment(0);
  for (const Vec3& point : outline.points)
    moment += (point - shape.mean) * glm::dot(point - shape.mean, point - shape.mean) / count;
  Vec3 center = shape.mean;
  for (int index = 0; index < outline.dimensions; ++index)
    center +=
        shape.axes[index] * glm::dot(moment, shape.axes[index]) / (2 * std::pow(shape.spreads[index], 2));

  double radius = 0;
  for (const Vec3& point : outline.points) radius += glm::distance(point, center) / count;
  ConcaveSurface surface{.axis = outline.axis, .bend = outline.thickness(), .round = true};
  double variance = 0;
  for (const Vec3& point : outline.points) {
    const double distance = glm::distance(point, center);
    if (!(distance > radius / 2)) return std::nullopt;
    variance += std::pow(distance - radius, 2) / count;
    surface.normals.push_back((center - point) / distance);
  }
  surface.roughness = std::sqrt(variance);
  if (surface.roughness > std::min(0.025 * radius, 0.15 * outline.thickness())) return std::nullopt;
  return surface;
}

// Points at least `spacing` apart, so that errors of position hardly turn the line from one to the next.
std::vector<Vec3> spaced_points(const std::vector<Vec3>& points, double spacing) {
  std::vector<Vec3> kept;
  std::vector<double> gaps(points.size(), HUGE_VAL);
  for (auto widest = gaps.begin(); *widest > spacing && kept.size() < most_patches;
       widest = std::ranges::max_element(gaps)) {
    kept.push_back(points[widest - gaps.begin()]);
    for (std::size_t k = 0; k < points.size(); ++k)
      gaps[k] = std::min(gaps[k], glm::distance(points[k], kept.back()));
  }
  return kept;
}

// The tangent to the points round one of them.
struct TangentPatch {
  [[nodiscard]] double misfit(const Vec3& position) const {
    return roughness + std::abs(glm::dot(position - mean, normal));
  }

  Vec3 point;
  double radius;
  Vec3 mean;
  Vec3 normal;
  double roughness;
};

TangentPatch tangent_patch(const Vec3& point, const std::vector<Vec3>& points, double spacing,
                           const Outline& outline) {
  double gap = HUGE_VAL;
  for (const Vec3& other : points) {
    if (other != point) gap = std::min(gap, glm::distance(point, other));
  }
  const double radius = std::max(2.3 * gap, 3.5 * spacing);
  Vec3 inwards = outline.shape.mean - point;
  // A row that is seen end on has no neighbours to give a tangent.
  if (gap > outline.shape.spreads[0]) return {point, 0, point, glm::normalize(inwards), gap};
  std::vector<Vec3> near;
  std::ranges::copy_if(points, std::back_inserter(near),
                       [&](const Vec3& other) { return glm::distance(point, other) < radius; });
  const PrincipalAxes local(near);
  // Where a surface is made of separate lines, the middle of it all settles the other direction.
  const int tangents = outline.dimensions == 3 && local.spreads[1] > 0.25 * local.spreads[0] ? 2 : 1;
  for (int index = 0; index < tangents; ++index) inwards = across(inwards, local.axes[index]);
  return {point, radius, local.mean, glm::normalize(inwards), local.spreads[tangents]};
}

// Whether the points lie ahead of every patch, but for errors of position.
bool is_concave(const std::vector<TangentPatch>& patches) {
  std::size_t outermost = 0;
  for (const TangentPatch& patch : patches) {
    const auto height = [&](const TangentPatch& other) {
      return glm::dot(other.point - patch.point, patch.normal);
    };
    const auto [low, high] = std::ranges::minmax(patches, {}, height);
    if (!(-height(low) < 0.3 * height(high))) return false;
    outermost += -height(low) < 0.03 * height(high) ? 1 : 0;
  }
  return 4 * outermost >= 3 * patches.size();
}

// The nearest patch's, unless that straddles a corner and one beside it fits far better.
Vec3 normal_among(const std::vector<TangentPatch>& patches, const Vec3& point) {
  const auto distance = [&](const TangentPatch& patch) { return glm::distance(patch.mean, point); };
  const TangentPatch* best = &*std::ranges::min_element(patches, {}, distance);
  double least = 0.1 * best->misfit(point);
  for (const TangentPatch& patch : patches) {
    if (distance(patch) > 2 * patch.radius || patch.misfit(point) >= least) continue;
    best = &patch;
    least = patch.misfit(point);
  }
  return best->normal;
}

// Any other shape, such as an ellipse or flat panels.
std::optional<ConcaveSurface> patched_surface(const Outline& outline) {
  const double spacing = outline.shape.spreads[0] / (outline.dimensions == 2 ? 16 : 8);
  const std::vector<Vec3> points = spaced_points(outline.points, spacing);
  std::vector<TangentPatch> patches;
  for (const Vec3& point : points) patches.push_back(tangent_patch(point, points, spacing, outline));
  if (!is_concave(patches)) return std::nullopt;
  std::ranges::sort(patches, {}, &TangentPatch::roughness);
  ConcaveSurface surface{
      .axis = outline.axis, .bend = outline.thickness(), .roughness = patches[patches.size() / 2].roughness};
  for (const Vec3& point : outline.points) surface.normals.push_back(normal_among(patches, point));
  return surface;
}

// The views in which the positions may show as a curve, the likeliest first, and then the positions as such.
std::vector<Outline> bent_outlines(std::span<const Vec3> positions) {
  const PrincipalAxes shape(positions);
  const std::array<Vec3, 3> world{Vec3(0, 1, 0), Vec3(1, 0, 0), Vec3(0, 0, 1)};
  std::vector<Vec3> axes{shape.axes[2]};
  for (const Vec3& axis : world) {
    if (std::abs(glm::dot(axis, axes[0])) > std::cos(pi / 180)) axes[0] = axis;
  }
  if (shape.spreads[2] > least_bend * shape.spreads[0])
    axes.insert(axes.end(), {world[0], world[1], world[2], shape.axes[1], shape.axes[0], Vec3(0)});
  std::vector<Outline> outlines;
  for (const Vec3& axis : axes) {
    Outline outline(positions, axis);
    if (outline.thickness() > least_bend * shape.spreads[0]) outlines.push_back(std::move(outline));
  }
  return outlines;
}

}  // namespace

std::optional<ConcaveSurface> concave_surface(std::span<const Vec3> positions) {
  const std::vector<Outline> outlines = bent_outlines(positions);
  for (const Outline& outline : outlines) {
    const std::optional<ConcaveSurface> round = round_surface(outline);
    if (!round) continue;
    // Short flat panels lie near a circle too.
    const std::optional<ConcaveSurface> patched = patched_surface(outline);
    return patched && patched->roughness < 0.3 * round->roughness ? patched : round;
  }
  for (const Outline& outline : outlines) {
    if (std::optional<ConcaveSurface> patched = patched_surface(outline)) return patched;
  }
  return std::nullopt;
}

}  // namespace glbeam
