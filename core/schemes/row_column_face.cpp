#include "core/schemes/row_column_face.hpp"

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "core/model/error.hpp"

namespace glbeam {

ArrayFace::ArrayFace(const RowColumn& description) : pitch(description.pitch) {
  const glm::dmat3 rotation(description.transform);
  const glm::dmat3 product = rotation * glm::transpose(rotation);
  for (int column = 0; column < 3; ++column) {
    if (!(glm::distance(product[column], glm::dmat3(1)[column]) < 2e-3) ||
        !std::isfinite(description.transform[3][column])) {
      throw InputError("the transducer transform must only turn, mirror and move the array");
    }
  }
  const glm::dmat3 inverse = glm::inverse(rotation);
  corner = inverse * -Vec3(description.transform[3]);
  axes = {glm::normalize(inverse[0]), glm::normalize(inverse[1])};
  normal = glm::normalize(inverse[2]);
}

Vec3 ArrayFace::step(int axis) const {
  if (!std::isfinite(pitch[axis]) || pitch[axis] <= 0) {
    throw InputError("the pitch along {} must be positive, not {:g} m", axis == 0 ? 'x' : 'y', pitch[axis]);
  }
  return axes[axis] * pitch[axis];
}

Vec3 ArrayFace::on_line(int axis, int line, const Vec3& point) const {
  const Vec3& along = axes[1 - axis];
  return across(corner + step(axis) * static_cast<double>(line), along) + along * glm::dot(point, along);
}

Probe ArrayFace::corners(int receive_axis, int channels, int other_lines) const {
  const Vec3 one = step(receive_axis) * (channels - 1.0);
  const Vec3& other_axis = axes[1 - receive_axis];
  const bool centered = std::abs(glm::dot(corner + one / 2.0, axes[receive_axis])) < pitch[receive_axis];
  const double to_origin = -glm::dot(corner, other_axis);
  const Vec3 other =
      other_axis * (centered && to_origin >= 0 ? 2 * to_origin : pitch[1 - receive_axis] * (other_lines - 1));
  return {{corner, normal}, {corner + one, normal}, {corner + other, normal}, {corner + one + other, normal}};
}

}  // namespace glbeam
