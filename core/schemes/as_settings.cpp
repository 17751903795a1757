#include "core/schemes/as_settings.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

namespace glbeam {

void set_grid(BeamformSettings& settings, const Grid& grid) {
  const glm::ivec3 indices = grid.indices_along_axes();
  glm::dmat3 basis(1);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 edge = grid.edges.at(indices[axis]);
    if (glm::length(edge) > 0) basis[axis] = glm::normalize(edge[axis] < 0 ? -edge : edge);
  }
  const Vec3 first = glm::inverse(basis) * grid.origin;
  const auto along = [&](int axis) {
    return Axis{first[axis], first[axis] + glm::dot(grid.edges.at(indices[axis]), basis[axis]),
                grid.counts.at(indices[axis])};
  };
  settings.x = along(0);
  settings.y = along(1);
  settings.z = along(2);
  settings.basis.clear();
  if (basis != glm::dmat3(1)) settings.basis.assign(glm::value_ptr(basis), glm::value_ptr(basis) + 9);
}

void set_filter(BeamformSettings& settings, const Filter& filter) {
  const int count = static_cast<int>(filter.taps.size());
  const int half = std::max(filter.lead, count - 1 - filter.lead);
  settings.filter.reset();
  settings.filter_taps.clear();
  for (int index = filter.lead - half; index <= filter.lead + half; ++index) {
    const Complex tap = index >= 0 && index < count ? filter.taps[index] : 0;
    settings.filter_taps.insert(settings.filter_taps.end(), {tap.real(), tap.imag()});
  }
  settings.filter_shift = filter.shift;
  settings.decimation = filter.decimation;
}

}  // namespace glbeam
