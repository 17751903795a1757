// Generated from meta/vector_doppler.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int smoothing_taps = 4;

struct LookReading {
  alignas(16) glm::vec3 wave{};
  alignas(4) float phase{};
  alignas(4) float weight{};
  alignas(4) float power{};
  alignas(4) float ahead{};
  alignas(4) float behind{};
  alignas(4) float same{};
  bool operator==(const LookReading&) const = default;
};

struct ReadLookShader {
  bool sees_x{};
  bool sees_y{};
  static constexpr int unshifted_binding = 0;
  static constexpr int along_x_binding = 1;
  static constexpr int along_y_binding = 2;
  static constexpr int along_z_binding = 3;
  static constexpr int readings_binding = 4;
  struct Uniforms {
    glm::ivec3 counts{};
    glm::ivec3 reach{};
    glm::ivec2 look{};
    int first{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("reach", reach);
      visitor("look", look);
      visitor("first", first);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"vector/read_look.comp",
            "read_look.header.glsl",
            {
                {"SEES_X", static_cast<int>(sees_x), ""},
                {"SEES_Y", static_cast<int>(sees_y), ""},
            },
            {64, 1, 1},
            std::size_t{0}};
  }
};

struct SolveVectorsShader {
  static constexpr int readings_binding = 0;
  static constexpr int vectors_binding = 1;
  static constexpr int speed_binding = 2;
  static constexpr int power_binding = 3;
  struct Uniforms {
    int voxels{};
    int looks{};
    float velocity_per_shift{};
    int first{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("voxels", voxels);
      visitor("looks", looks);
      visitor("velocity_per_shift", velocity_per_shift);
      visitor("first", first);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"vector/solve.comp",
            "solve_vectors.header.glsl",
            {
            },
            {64, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
