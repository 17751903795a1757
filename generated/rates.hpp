// Generated from meta/rates.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {

enum class Rate { copy, arithmetic, cached_loads };
constexpr std::array<std::string_view, 3> enum_names(Rate) { return {"copy", "arithmetic", "cached-loads"}; }

struct RatesShader {
  Rate rate{};
  int rounds{};
  static constexpr int from_binding = 0;
  static constexpr int to_binding = 1;
  struct Uniforms {
    float factor{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("factor", factor);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"rates.comp",
            "rates.header.glsl",
            {
                {"RATE", static_cast<int>(rate), name_of(rate)},
                {"ROUNDS", static_cast<int>(rounds), ""},
            },
            {256, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
