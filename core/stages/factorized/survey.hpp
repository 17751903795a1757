// What the terms of one slab of the grid are like, from a fixed random sample of them.
#pragma once

#include "core/stages/factorized/aperture.hpp"
#include "core/stages/factorized/band.hpp"

namespace glbeam::factorized {

/// That a merge leaves.
inline constexpr int fewest_elements = 3;

/// A term, drawn in proportion to its share of its voxel's power.
struct Term {
  glm::ivec3 voxel;  ///< In the slab.
  glm::ivec3 trace;
  double frequency = 0;  ///< In cycles a sample.
};

/// Of a slab's first box, in voxels. The next are `size` apart, but none lies beyond the last voxel.
inline Vec3 first_centre(glm::ivec3 size, const VoxelBox& slab) {
  return Vec3(glm::min(size, slab.counts) - 1) / 2.0;
}

class Survey {
 public:
  /// `axis` is the index of the grid that is depth.
  Survey(const Aperture& aperture, const Band& band, const Grid& grid, const VoxelBox& slab, int axis);

  [[nodiscard]] const VoxelBox& slab() const { return slab_; }
  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  /// Others, at the first and at the last depth. Those lie on the faces of all boxes, and err most.
  [[nodiscard]] const std::array<std::vector<Term>, 2>& end_terms() const { return end_terms_; }
  /// Of all terms, the part whose weight is not 0.
  [[nodiscard]] double part_inside() const { return part_inside_; }

  /// From voxels in the slab.
  [[nodiscard]] Vec3 position(const Vec3& voxel) const;
  [[nodiscard]] Vec3 centre_of_box(glm::ivec3 voxel, glm::ivec3 size) const;

  /// A guess at how many virtual elements boxes of that size need along an index.
  [[nodiscard]] double elements_needed(int index, glm::ivec3 size) const;
  /// The most that any path changes over so many voxels either way.
  [[nodiscard]] double path_change(const Vec3& voxels) const;

 private:
  /// Of the paths of some transmits and some receivers, at one point.
  using Slopes = std::array<std::vector<Vec3>, 2>;

  struct Drawn {
    std::vector<Term> terms;
    double part_inside = 0;
  };

  [[nodiscard]] Drawn draw_terms(const Aperture& aperture, const Band& band, const VoxelBox& from,
                                 std::size_t count) const;
  void measure_index(const Aperture& aperture, int index);
  void measure_slopes(const Aperture& aperture);

  Grid grid_;
  VoxelBox slab_;
  std::vector<Term> terms_;
  std::array<std::vector<Term>, 2> end_terms_;
  double part_inside_ = 0;
  /// For each index, how many cycles the phase turns over its whole length for each voxel from a centre: the
  /// means of the products of the squares, for each pair of the grid's indices.
  std::array<std::array<Vec3, 3>, 3> moments_{};
  std::array<double, 3>
      window_cycles_{};  ///< The RMS frequency of the weights, over an index's whole length.
  std::vector<Slopes> slopes_;
};

}  // namespace glbeam::factorized
