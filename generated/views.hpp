// Generated from meta/views.meta. Do not edit.
#pragma once

#include "generated/envelope.hpp"
#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int view_tile = 8;

enum class SectorUse { none, crop, scan };
constexpr std::array<std::string_view, 3> enum_names(SectorUse) { return {"none", "crop", "scan"}; }

struct OutlineSegment {
  alignas(16) glm::vec4 ends{};
  alignas(8) glm::vec2 nearness{};
  alignas(4) unsigned color{};
  alignas(4) float width{};
  bool operator==(const OutlineSegment&) const = default;
};

struct SliceViewShader {
  EnvelopeLayout storage{};
  bool flow{};
  SectorUse sector{};
  static constexpr int picture_binding = 0;
  static constexpr int envelope_binding = 0;
  static constexpr int power_binding = 1;
  static constexpr int velocity_binding = 2;
  static constexpr int palettes_binding = 0;
  struct Uniforms {
    glm::ivec3 counts{};
    glm::vec4 gain{};
    glm::vec4 tone{};
    glm::vec3 background{};
    int first_row{};
    glm::vec3 corner{};
    glm::vec3 per_column{};
    glm::vec3 per_row{};
    glm::vec3 box_last{};
    glm::vec4 from_apex_x{};
    glm::vec4 from_apex_y{};
    glm::vec4 from_apex_z{};
    glm::vec3 sector_first{};
    glm::vec3 sector_scale{};
    glm::ivec2 subsamples{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("gain", gain);
      visitor("tone", tone);
      visitor("background", background);
      visitor("first_row", first_row);
      visitor("corner", corner);
      visitor("per_column", per_column);
      visitor("per_row", per_row);
      visitor("box_last", box_last);
      visitor("from_apex_x", from_apex_x);
      visitor("from_apex_y", from_apex_y);
      visitor("from_apex_z", from_apex_z);
      visitor("sector_first", sector_first);
      visitor("sector_scale", sector_scale);
      visitor("subsamples", subsamples);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/slice.comp",
            "slice_view.header.glsl",
            {
                {"STORAGE", static_cast<int>(storage), name_of(storage)},
                {"FLOW", static_cast<int>(flow), ""},
                {"SECTOR", static_cast<int>(sector), name_of(sector)},
            },
            {int{view_tile}, int{view_tile}, 1},
            std::size_t{0}};
  }
};

struct PlanesViewShader {
  EnvelopeLayout storage{};
  bool flow{};
  SectorUse sector{};
  static constexpr int picture_binding = 0;
  static constexpr int envelope_binding = 0;
  static constexpr int power_binding = 1;
  static constexpr int velocity_binding = 2;
  static constexpr int palettes_binding = 0;
  static constexpr int outlines_binding = 1;
  struct Uniforms {
    glm::ivec3 counts{};
    glm::vec4 gain{};
    glm::vec4 tone{};
    glm::vec3 background{};
    int first_row{};
    glm::vec3 corner{};
    glm::vec3 per_column{};
    glm::vec3 per_row{};
    glm::vec3 box_last{};
    glm::vec4 from_apex_x{};
    glm::vec4 from_apex_y{};
    glm::vec4 from_apex_z{};
    glm::vec3 sector_first{};
    glm::vec3 sector_scale{};
    int outline_count{};
    float outline_depth{};
    glm::vec3 eye{};
    glm::vec3 plane_0{};
    glm::vec3 plane_1{};
    glm::vec3 plane_2{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("gain", gain);
      visitor("tone", tone);
      visitor("background", background);
      visitor("first_row", first_row);
      visitor("corner", corner);
      visitor("per_column", per_column);
      visitor("per_row", per_row);
      visitor("box_last", box_last);
      visitor("from_apex_x", from_apex_x);
      visitor("from_apex_y", from_apex_y);
      visitor("from_apex_z", from_apex_z);
      visitor("sector_first", sector_first);
      visitor("sector_scale", sector_scale);
      visitor("outline_count", outline_count);
      visitor("outline_depth", outline_depth);
      visitor("eye", eye);
      visitor("plane_0", plane_0);
      visitor("plane_1", plane_1);
      visitor("plane_2", plane_2);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/planes.comp",
            "planes_view.header.glsl",
            {
                {"STORAGE", static_cast<int>(storage), name_of(storage)},
                {"FLOW", static_cast<int>(flow), ""},
                {"SECTOR", static_cast<int>(sector), name_of(sector)},
            },
            {int{view_tile}, int{view_tile}, 1},
            std::size_t{0}};
  }
};

struct RaysViewShader {
  EnvelopeLayout storage{};
  bool flow{};
  bool composite{};
  SectorUse sector{};
  bool lit{};
  bool curved{};
  static constexpr int picture_binding = 0;
  static constexpr int envelope_binding = 0;
  static constexpr int power_binding = 1;
  static constexpr int velocity_binding = 2;
  static constexpr int palettes_binding = 0;
  static constexpr int outlines_binding = 1;
  static constexpr int bricks_binding = 2;
  static constexpr int opacities_binding = 3;
  struct Uniforms {
    glm::ivec3 counts{};
    glm::vec4 gain{};
    glm::vec4 tone{};
    glm::vec3 background{};
    int first_row{};
    glm::vec3 corner{};
    glm::vec3 per_column{};
    glm::vec3 per_row{};
    glm::vec3 box_last{};
    glm::vec4 from_apex_x{};
    glm::vec4 from_apex_y{};
    glm::vec4 from_apex_z{};
    glm::vec3 sector_first{};
    glm::vec3 sector_scale{};
    int outline_count{};
    float outline_depth{};
    glm::vec3 eye{};
    int top_tier{};
    float step_voxels{};
    float floor_level{};
    float extinction{};
    glm::vec3 towards_light{};
    glm::vec4 clip_x{};
    glm::vec4 clip_y{};
    glm::vec4 clip_z{};
    float shading{};
    glm::vec3 step_right{};
    glm::vec3 step_down{};
    glm::vec3 step_forward{};
    int opacity_count{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("gain", gain);
      visitor("tone", tone);
      visitor("background", background);
      visitor("first_row", first_row);
      visitor("corner", corner);
      visitor("per_column", per_column);
      visitor("per_row", per_row);
      visitor("box_last", box_last);
      visitor("from_apex_x", from_apex_x);
      visitor("from_apex_y", from_apex_y);
      visitor("from_apex_z", from_apex_z);
      visitor("sector_first", sector_first);
      visitor("sector_scale", sector_scale);
      visitor("outline_count", outline_count);
      visitor("outline_depth", outline_depth);
      visitor("eye", eye);
      visitor("top_tier", top_tier);
      visitor("step_voxels", step_voxels);
      visitor("floor_level", floor_level);
      visitor("extinction", extinction);
      visitor("towards_light", towards_light);
      visitor("clip_x", clip_x);
      visitor("clip_y", clip_y);
      visitor("clip_z", clip_z);
      visitor("shading", shading);
      visitor("step_right", step_right);
      visitor("step_down", step_down);
      visitor("step_forward", step_forward);
      visitor("opacity_count", opacity_count);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/rays.comp",
            "rays_view.header.glsl",
            {
                {"STORAGE", static_cast<int>(storage), name_of(storage)},
                {"FLOW", static_cast<int>(flow), ""},
                {"COMPOSITE", static_cast<int>(composite), ""},
                {"SECTOR", static_cast<int>(sector), name_of(sector)},
                {"LIT", static_cast<int>(lit), ""},
                {"CURVED", static_cast<int>(curved), ""},
            },
            {int{view_tile}, int{view_tile}, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
