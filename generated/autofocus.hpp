// Generated from meta/autofocus.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int sharpness_run = 64;

struct SharpnessShader {
  bool floats_only{};
  static constexpr int voxels_binding = 0;
  static constexpr int sums_binding = 1;
  struct Uniforms {
    int count{};
    int runs{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("count", count);
      visitor("runs", runs);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"autofocus/sharpness.comp",
            "sharpness.header.glsl",
            {
                {"FLOATS_ONLY", static_cast<int>(floats_only), ""},
            },
            {64, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
