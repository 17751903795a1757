// Generated from meta/medium.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int never_path = 10000;
inline constexpr int table_lanes = 64;
inline constexpr int sweep_lanes = 256;

enum class Times { back, there, fronts };
constexpr std::array<std::string_view, 3> enum_names(Times) { return {"back", "there", "fronts"}; }

struct LatticeRecord {
  alignas(16) glm::vec3 origin{};
  alignas(4) float step{};
  alignas(16) glm::ivec3 counts{};
  alignas(4) int first_node{};
  alignas(16) glm::vec3 normal{};
  alignas(4) int stride{};
  alignas(4) float slowness{};
  alignas(4) float straight{};
  alignas(4) int surface{};
  alignas(4) float deepest{};
  bool operator==(const LatticeRecord&) const = default;
};

struct SourceRecord {
  alignas(16) glm::vec3 position{};
  alignas(4) int table{};
  alignas(16) glm::vec3 axis{};
  alignas(4) float slowness{};
  alignas(4) float delay{};
  alignas(4) float pitch{};
  alignas(4) float row_pitch{};
  alignas(4) float programmed_delay{};
  bool operator==(const SourceRecord&) const = default;
};

struct LegRecord {
  alignas(4) float slowness{};
  alignas(4) float height{};
  bool operator==(const LegRecord&) const = default;
};

struct FrontRecord {
  alignas(4) int first_firing{};
  alignas(4) int columns{};
  alignas(4) int rows{};
  alignas(4) int converging{};
  alignas(4) float margin{};
  alignas(4) float cycles_per_unit{};
  bool operator==(const FrontRecord&) const = default;
};

struct FlatLayersShader {
  static constexpr int lattices_binding = 0;
  static constexpr int surfaces_binding = 1;
  static constexpr int sources_binding = 2;
  static constexpr int legs_binding = 3;
  static constexpr int times_binding = 4;
  struct Uniforms {
    int lattice{};
    int first_node{};
    int end_node{};
    int first_leg{};
    int leg_count{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("lattice", lattice);
      visitor("first_node", first_node);
      visitor("end_node", end_node);
      visitor("first_leg", first_leg);
      visitor("leg_count", leg_count);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"medium/flat.comp",
            "flat_layers.header.glsl",
            {
            },
            {int{table_lanes}, 1, 1},
            std::size_t{0}};
  }
};

struct CurvedLayersShader {
  static constexpr int lattices_binding = 0;
  static constexpr int surfaces_binding = 1;
  static constexpr int sources_binding = 2;
  static constexpr int times_binding = 3;
  struct Uniforms {
    int lattice{};
    int first_node{};
    int end_node{};
    int surface{};
    int crossings{};
    int next_crossings{};
    float slowness{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("lattice", lattice);
      visitor("first_node", first_node);
      visitor("end_node", end_node);
      visitor("surface", surface);
      visitor("crossings", crossings);
      visitor("next_crossings", next_crossings);
      visitor("slowness", slowness);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"medium/curved.comp",
            "curved_layers.header.glsl",
            {
            },
            {int{table_lanes}, 1, 1},
            std::size_t{0}};
  }
};

struct EikonalShader {
  bool volume{};
  static constexpr int lattices_binding = 0;
  static constexpr int sources_binding = 1;
  static constexpr int slownesses_binding = 2;
  static constexpr int times_binding = 3;
  struct Uniforms {
    glm::ivec3 forward{};
    glm::ivec3 side{};
    glm::ivec3 other_side{};
    int first_row{};
    int end_row{};
    float slowest{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("forward", forward);
      visitor("side", side);
      visitor("other_side", other_side);
      visitor("first_row", first_row);
      visitor("end_row", end_row);
      visitor("slowest", slowest);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"medium/eikonal.comp",
            "eikonal.header.glsl",
            {
                {"VOLUME", static_cast<int>(volume), ""},
            },
            {int{sweep_lanes}, 1, 1},
            std::size_t{0}};
  }
};

struct FrontsShader {
  int layers{};
  bool radial{};
  bool volume{};
  static constexpr int lattices_binding = 0;
  static constexpr int surfaces_binding = 1;
  static constexpr int sources_binding = 2;
  static constexpr int waves_binding = 3;
  static constexpr int times_binding = 4;
  static constexpr int fronts_binding = 5;
  struct Uniforms {
    int layer{};
    int first_node{};
    int end_node{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("layer", layer);
      visitor("first_node", first_node);
      visitor("end_node", end_node);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"medium/fronts.comp",
            "fronts.header.glsl",
            {
                {"LAYERS", static_cast<int>(layers), ""},
                {"RADIAL", static_cast<int>(radial), ""},
                {"VOLUME", static_cast<int>(volume), ""},
            },
            {int{table_lanes}, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
