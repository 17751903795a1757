#pragma once

namespace glbeam {

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
  return divide_up(value, multiple) * multiple;
}

/// The size of a part when `total` is cut as evenly as may be into the fewest parts of at most `most`.
template <class Integer>
constexpr Integer even_share(Integer total, Integer most) {
  return divide_up(total, divide_up(total, most));
}

/// The most workgroups along one axis of a dispatch that OpenGL promises.
inline constexpr int most_groups = 65535;

/// Voxels in the strictest alignment of a storage block.
inline constexpr unsigned aligned_voxels = 32;
inline constexpr unsigned aligned_floats = 2 * aligned_voxels;

}  // namespace glbeam
