#include "core/model/aperture.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"

namespace glbeam {

Aperture::Aperture(std::span<const Element> elements) {
  if (elements.empty()) throw InputError("a transmit has no active element");
  Vec3 normals(0);
  for (const Element& element : elements) {
    center += element.position / static_cast<double>(elements.size());
    normals += element.normal;
  }
  // The normals of a ring cancel.
  if (glm::length(normals) > 0.01 * static_cast<double>(elements.size())) normal = glm::normalize(normals);
  center += normal * glm::dot(nearest_element(elements, center).position - center, normal);

  Vec3 tangent = elements.size() > 1 ? across(elements[1].position - elements[0].position, normal) : Vec3(0);
  if (glm::length(tangent) < length_tolerance) {
    tangent = across(std::abs(normal.x) < 0.99 ? Vec3(1, 0, 0) : Vec3(0, 0, 1), normal);
  }
  tangents[0] = glm::normalize(tangent);
  tangents[1] = glm::cross(normal, tangents[0]);
  for (int index = 0; index < 2; ++index) {
    const auto along = [&](const Element& element) { return glm::dot(element.position, tangents[index]); };
    const auto [low, high] = std::ranges::minmax(elements, {}, along);
    widths[index] = along(high) - along(low);
  }
}

const Element& nearest_element(std::span<const Element> elements, const Vec3& point) {
  return *std::ranges::min_element(
      elements, {}, [&](const Element& element) { return glm::distance(element.position, point); });
}

}  // namespace glbeam
