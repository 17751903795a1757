// Generated from meta/doppler.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int gram_side = 32;
inline constexpr int gram_stage = 32;
inline constexpr int doppler_lanes = 32;
inline constexpr int doppler_parts = 8;
inline constexpr int doppler_block = 8;

enum class Blended { real, complex, phasor, angle };
constexpr std::array<std::string_view, 4> enum_names(Blended) { return {"real", "complex", "phasor", "angle"}; }

struct SplitSum {
  alignas(8) glm::vec2 high{};
  alignas(8) glm::vec2 low{};
  alignas(4) int exponent{};
  bool operator==(const SplitSum&) const = default;
};

struct Correlation {
  alignas(8) glm::vec2 same{};
  alignas(8) glm::vec2 ahead{};
  alignas(8) glm::vec2 behind{};
  alignas(8) glm::vec2 energy{};
  bool operator==(const Correlation&) const = default;
};

struct StoreFramesShader {
  static constexpr int images_binding = 0;
  static constexpr int samples_binding = 1;
  static constexpr int peaks_binding = 2;
  struct Uniforms {
    glm::ivec3 page{};
    glm::ivec3 ring{};
    int image_stride{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("page", page);
      visitor("ring", ring);
      visitor("image_stride", image_stride);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"doppler/store.comp",
            "store_frames.header.glsl",
            {
            },
            {256, 1, 1},
            std::size_t{0}};
  }
};

struct GramShader {
  static constexpr int samples_binding = 0;
  static constexpr int peaks_binding = 1;
  static constexpr int partials_binding = 2;
  struct Uniforms {
    glm::ivec3 page{};
    glm::ivec3 ring{};
    int run_voxels{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("page", page);
      visitor("ring", ring);
      visitor("run_voxels", run_voxels);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"doppler/gram.comp",
            "gram.header.glsl",
            {
            },
            {8, 8, 1},
            std::size_t{0} + std::size_t{8} * (2 * int{gram_side} * ( int{gram_stage} + 1 ))};
  }
};

struct FoldGramShader {
  bool floats_only{};
  static constexpr int partials_binding = 0;
  static constexpr int peaks_binding = 1;
  static constexpr int gram_binding = 2;
  struct Uniforms {
    glm::ivec3 page{};
    glm::ivec3 ring{};
    int runs{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("page", page);
      visitor("ring", ring);
      visitor("runs", runs);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"doppler/fold.comp",
            "fold_gram.header.glsl",
            {
                {"FLOATS_ONLY", static_cast<int>(floats_only), ""},
            },
            {32, 8, 1},
            std::size_t{0}};
  }
};

struct ProjectShader {
  int block{};
  static constexpr int samples_binding = 0;
  static constexpr int peaks_binding = 1;
  static constexpr int vectors_binding = 2;
  static constexpr int projections_binding = 3;
  struct Uniforms {
    glm::ivec3 page{};
    glm::ivec3 ring{};
    int vector_count{};
    int output_stride{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("page", page);
      visitor("ring", ring);
      visitor("vector_count", vector_count);
      visitor("output_stride", output_stride);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"doppler/project.comp",
            "project.header.glsl",
            {
                {"BLOCK", static_cast<int>(block), ""},
            },
            {64, 1, 1},
            std::size_t{0}};
  }
};

struct DopplerSumsShader {
  bool floats_only{};
  static constexpr int samples_binding = 0;
  static constexpr int peaks_binding = 1;
  static constexpr int vectors_binding = 2;
  static constexpr int projections_binding = 3;
  static constexpr int echo_binding = 4;
  static constexpr int power_binding = 5;
  static constexpr int velocity_binding = 6;
  struct Uniforms {
    glm::ivec3 page{};
    glm::ivec3 ring{};
    int vector_count{};
    int first_output{};
    float velocity_per_radian{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("page", page);
      visitor("ring", ring);
      visitor("vector_count", vector_count);
      visitor("first_output", first_output);
      visitor("velocity_per_radian", velocity_per_radian);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"doppler/sums.comp",
            "doppler_sums.header.glsl",
            {
                {"FLOATS_ONLY", static_cast<int>(floats_only), ""},
            },
            {int{doppler_lanes}, int{doppler_parts}, 1},
            std::size_t{0} + std::size_t{16} * (int{doppler_lanes} * int{doppler_parts})};
  }
};

struct CorrelateShader {
  bool magnitude_only{};
  static constexpr int samples_binding = 0;
  static constexpr int peaks_binding = 1;
  static constexpr int vectors_binding = 2;
  static constexpr int projections_binding = 3;
  static constexpr int other_samples_binding = 4;
  static constexpr int other_vectors_binding = 5;
  static constexpr int other_projections_binding = 6;
  static constexpr int results_binding = 7;
  struct Uniforms {
    glm::ivec3 page{};
    glm::ivec3 ring{};
    glm::ivec2 vector_counts{};
    int first_output{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("page", page);
      visitor("ring", ring);
      visitor("vector_counts", vector_counts);
      visitor("first_output", first_output);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"doppler/correlate.comp",
            "correlate.header.glsl",
            {
                {"MAGNITUDE_ONLY", static_cast<int>(magnitude_only), ""},
            },
            {int{doppler_lanes}, int{doppler_parts}, 1},
            std::size_t{0} + std::size_t{16} * (2 * int{doppler_lanes} * int{doppler_parts})};
  }
};

struct CutBlockShader {
  static constexpr int images_binding = 0;
  static constexpr int blocks_binding = 1;
  struct Uniforms {
    glm::ivec3 counts{};
    glm::ivec3 block_first{};
    glm::ivec3 block_counts{};
    glm::ivec2 strides{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("block_first", block_first);
      visitor("block_counts", block_counts);
      visitor("strides", strides);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"doppler/cut_block.comp",
            "cut_block.header.glsl",
            {
            },
            {256, 1, 1},
            std::size_t{0}};
  }
};

struct BlendBlockShader {
  Blended blended{};
  static constexpr int block_binding = 0;
  static constexpr int block_power_binding = 1;
  static constexpr int shares_binding = 2;
  static constexpr int whole_binding = 3;
  struct Uniforms {
    glm::ivec3 counts{};
    glm::ivec3 block_first{};
    glm::ivec3 block_counts{};
    glm::ivec3 first_shares{};
    float velocity_per_radian{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("block_first", block_first);
      visitor("block_counts", block_counts);
      visitor("first_shares", first_shares);
      visitor("velocity_per_radian", velocity_per_radian);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"doppler/blend_block.comp",
            "blend_block.header.glsl",
            {
                {"BLENDED", static_cast<int>(blended), name_of(blended)},
            },
            {256, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
