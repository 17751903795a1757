// Generated from meta/adaptive.meta. Do not edit.
#pragma once

#include "generated/model.hpp"
#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int adaptive_lanes = 64;

struct AdaptiveShader {
  Beamformer beamformer{};
  int receivers{};
  int matrix_entries{};
  bool shared_matrix{};
  static constexpr int channels_binding = 0;
  static constexpr int weights_binding = 1;
  static constexpr int peaks_binding = 2;
  static constexpr int image_binding = 3;
  static constexpr int matrices_binding = 4;
  struct Uniforms {
    glm::ivec3 tile_first{};
    glm::ivec3 tile_counts{};
    glm::ivec3 box_counts{};
    int first_voxel{};
    int first_output{};
    int depth_index{};
    int depth_reach{};
    int gain_exponent{};
    float subarray{};
    glm::ivec2 lengths{};
    float loading{};
    float max_lag{};
    int gcf_cutoff{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("tile_first", tile_first);
      visitor("tile_counts", tile_counts);
      visitor("box_counts", box_counts);
      visitor("first_voxel", first_voxel);
      visitor("first_output", first_output);
      visitor("depth_index", depth_index);
      visitor("depth_reach", depth_reach);
      visitor("gain_exponent", gain_exponent);
      visitor("subarray", subarray);
      visitor("lengths", lengths);
      visitor("loading", loading);
      visitor("max_lag", max_lag);
      visitor("gcf_cutoff", gcf_cutoff);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"adaptive/adaptive.comp",
            "adaptive.header.glsl",
            {
                {"BEAMFORMER", static_cast<int>(beamformer), name_of(beamformer)},
                {"RECEIVERS", static_cast<int>(receivers), ""},
                {"MATRIX_ENTRIES", static_cast<int>(matrix_entries), ""},
                {"SHARED_MATRIX", static_cast<int>(shared_matrix), ""},
            },
            {int{adaptive_lanes}, 1, 1},
            std::size_t{0} + std::size_t{8} * (int{receivers}) + std::size_t{4} * (2 * int{receivers}) + std::size_t{16} * (int{adaptive_lanes}) + std::size_t{4} * (2) + std::size_t{8} * (int{shared_matrix} * int{matrix_entries})};
  }
};

}  // namespace glbeam
