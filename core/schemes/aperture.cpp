#include "core/schemes/aperture.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"

namespace glbeam {
namespace {

// From element 0 to the next. Where errors of position turn that step off a single row, along the whole row.
Vec3 row_direction(std::span<const Element> elements, const Vec3& normal) {
  const auto from = [&](const Element& start) {
    return [&](const Element& element) {
      return glm::length(across(element.position - start.position, normal));
    };
  };
  const auto second = std::ranges::find_if(
      elements, [](double gap) { return gap >= Aperture::length_tolerance; }, from(elements[0]));
  if (second == elements.end())
    return glm::normalize(across(std::abs(normal.x) < 0.99 ? Vec3(1, 0, 0) : Vec3(0, 0, 1), normal));
  const Vec3 step = glm::normalize(across(second->position - elements[0].position, normal));

  const auto in_step = [&](const Element& element) {
    const Vec3 offset = across(element.position - elements[0].position, normal);
    return glm::length(across(offset, step)) < Aperture::length_tolerance;
  };
  if (std::ranges::all_of(elements.first(std::min<std::size_t>(elements.size(), 6)), in_step)) return step;

  const Element& one_end = *std::ranges::max_element(elements, {}, from(elements[0]));
  const Element& other_end = *std::ranges::max_element(elements, {}, from(one_end));
  const Vec3 chord = across(one_end.position - other_end.position, normal);
  const Vec3 aside = glm::cross(normal, glm::normalize(chord));
  const bool single_row = std::ranges::all_of(elements, [&](const Element& element) {
    return std::abs(glm::dot(element.position - one_end.position, aside)) < 0.03 * glm::length(chord);
  });
  if (!single_row) return step;
  return glm::normalize(glm::dot(chord, step) < 0 ? -chord : chord);
}

}  // namespace

Aperture::Aperture(std::span<const Element> elements, const std::optional<Vec3>& heading) {
  if (elements.empty()) throw InputError("a transmit has no active element");
  const auto count = static_cast<double>(elements.size());
  Vec3 normals(0);
  for (const Element& element : elements) {
    center += element.position / count;
    normals += element.normal;
  }
  const auto forwards = [](const Element& element) { return element.normal.z; };
  normal = glm::length(normals) > 0.1 * count
               ? glm::normalize(normals)
               : heading.value_or(std::ranges::max(elements, {}, forwards).normal);

  double inwards = 0;
  for (const Element& element : elements)
    inwards += glm::dot(element.normal, center - element.position) / count;
  concave = inwards > length_tolerance;
  const auto height = [&](const Element& element) { return glm::dot(element.position - center, normal); };
  center +=
      normal * height(concave ? std::ranges::min(elements, {}, height) : nearest_element(elements, center));

  tangents[0] = row_direction(elements, normal);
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

double typical_pitch(std::span<const Element> elements) {
  std::array<double, 9> gaps{};
  for (std::size_t pick = 0; pick < gaps.size(); ++pick) {
    const Vec3& position = elements[(elements.size() - 1) * pick / (gaps.size() - 1)].position;
    gaps[pick] = HUGE_VAL;
    for (const Element& other : elements) {
      const double gap = glm::distance(position, other.position);
      if (gap > Aperture::length_tolerance) gaps[pick] = std::min(gaps[pick], gap);
    }
  }
  std::ranges::sort(gaps);
  return gaps[gaps.size() / 2];
}

}  // namespace glbeam
