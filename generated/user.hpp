// Generated from meta/user.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int stage_lanes = 128;

enum class StageFault { beyond_reach, non_finite };
constexpr std::array<std::string_view, 2> enum_names(StageFault) { return {"beyond-reach", "non-finite"}; }

struct TraceStageShader {
  static constexpr int stage_input_binding = 0;
  static constexpr int stage_output_binding = 1;
  static constexpr int stage_channels_binding = 2;
  struct Uniforms {
    int stage_first_row{};
    int stage_samples{};
    int stage_events{};
    glm::ivec2 stage_chunk{};
    float stage_start_time{};
    float sampling_frequency{};
    float demodulation_frequency{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("stage_first_row", stage_first_row);
      visitor("stage_samples", stage_samples);
      visitor("stage_events", stage_events);
      visitor("stage_chunk", stage_chunk);
      visitor("stage_start_time", stage_start_time);
      visitor("sampling_frequency", sampling_frequency);
      visitor("demodulation_frequency", demodulation_frequency);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"user/traces.comp",
            "trace_stage.header.glsl",
            {
            },
            {int{stage_lanes}, 1, 1},
            std::size_t{0}};
  }
};

struct ImageStageShader {
  bool stage_real_input{};
  bool stage_real_output{};
  bool stage_sector{};
  static constexpr int stage_input_binding = 0;
  static constexpr int stage_output_binding = 1;
  static constexpr int stage_marks_binding = 2;
  struct Uniforms {
    int stage_first{};
    int stage_count{};
    glm::ivec3 stage_output_first{};
    glm::ivec3 stage_output_counts{};
    glm::ivec3 stage_input_first{};
    glm::ivec3 stage_input_counts{};
    int stage_bound_first{};
    int stage_reach{};
    glm::ivec3 stage_indices{};
    glm::vec3 stage_spacing{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("stage_first", stage_first);
      visitor("stage_count", stage_count);
      visitor("stage_output_first", stage_output_first);
      visitor("stage_output_counts", stage_output_counts);
      visitor("stage_input_first", stage_input_first);
      visitor("stage_input_counts", stage_input_counts);
      visitor("stage_bound_first", stage_bound_first);
      visitor("stage_reach", stage_reach);
      visitor("stage_indices", stage_indices);
      visitor("stage_spacing", stage_spacing);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"user/image.comp",
            "image_stage.header.glsl",
            {
                {"STAGE_REAL_INPUT", static_cast<int>(stage_real_input), ""},
                {"STAGE_REAL_OUTPUT", static_cast<int>(stage_real_output), ""},
                {"STAGE_SECTOR", static_cast<int>(stage_sector), ""},
            },
            {int{stage_lanes}, 1, 1},
            std::size_t{0}};
  }
};

struct ChannelStageShader {
  bool stage_real_output{};
  bool stage_sector{};
  static constexpr int stage_channels_binding = 0;
  static constexpr int stage_weights_binding = 1;
  static constexpr int stage_receivers_binding = 2;
  static constexpr int stage_output_binding = 3;
  static constexpr int stage_marks_binding = 4;
  struct Uniforms {
    glm::ivec3 stage_tile_first{};
    glm::ivec3 stage_tile_counts{};
    glm::ivec3 stage_box_counts{};
    glm::ivec3 stage_run{};
    int stage_depth_index{};
    int stage_reach{};
    int receivers{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("stage_tile_first", stage_tile_first);
      visitor("stage_tile_counts", stage_tile_counts);
      visitor("stage_box_counts", stage_box_counts);
      visitor("stage_run", stage_run);
      visitor("stage_depth_index", stage_depth_index);
      visitor("stage_reach", stage_reach);
      visitor("receivers", receivers);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"user/channels.comp",
            "channel_stage.header.glsl",
            {
                {"STAGE_REAL_OUTPUT", static_cast<int>(stage_real_output), ""},
                {"STAGE_SECTOR", static_cast<int>(stage_sector), ""},
            },
            {int{stage_lanes}, 1, 1},
            std::size_t{0}};
  }
};

struct EnsembleStageShader {
  bool stage_real_output{};
  bool stage_sector{};
  static constexpr int stage_samples_binding = 0;
  static constexpr int stage_vectors_binding = 1;
  static constexpr int stage_projections_binding = 2;
  static constexpr int stage_output_binding = 3;
  static constexpr int stage_marks_binding = 4;
  struct Uniforms {
    glm::ivec4 stage_page{};
    glm::ivec2 stage_ring{};
    int stage_vector_count{};
    glm::ivec3 stage_counts{};
    int frames{};
    float frame_rate{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("stage_page", stage_page);
      visitor("stage_ring", stage_ring);
      visitor("stage_vector_count", stage_vector_count);
      visitor("stage_counts", stage_counts);
      visitor("frames", frames);
      visitor("frame_rate", frame_rate);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"user/ensemble.comp",
            "ensemble_stage.header.glsl",
            {
                {"STAGE_REAL_OUTPUT", static_cast<int>(stage_real_output), ""},
                {"STAGE_SECTOR", static_cast<int>(stage_sector), ""},
            },
            {int{stage_lanes}, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
