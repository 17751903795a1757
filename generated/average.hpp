// Generated from meta/average.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {

struct AverageShader {
  static constexpr int term_binding = 0;
  static constexpr int mean_binding = 1;
  struct Uniforms {
    int count{};
    int place{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("count", count);
      visitor("place", place);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"average/average.comp",
            "average.header.glsl",
            {
            },
            {256, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
