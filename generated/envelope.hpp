// Generated from meta/envelope.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int envelope_fold = 2048;
inline constexpr int envelope_lanes = 256;
inline constexpr int brick_shift = 3;
inline constexpr int brick_tiers_per_pass = 3;
inline constexpr int brick_reach = 11;
inline constexpr int maxima_lanes = 64;

enum class EnvelopeLayout { flat, volume, folded };
constexpr std::array<std::string_view, 3> enum_names(EnvelopeLayout) { return {"flat", "volume", "folded"}; }

enum class EnvelopeSource { echo, power, velocity, amplitude, coherence };
constexpr std::array<std::string_view, 5> enum_names(EnvelopeSource) { return {"echo", "power", "velocity", "amplitude", "coherence"}; }

struct TargetFit {
  alignas(16) glm::vec3 shift{};
  alignas(4) int voxel{};
  alignas(16) glm::vec3 widths{};
  alignas(4) float log2_amplitude{};
  bool operator==(const TargetFit&) const = default;
};

struct EnvelopeShader {
  EnvelopeSource source{};
  static constexpr int values_binding = 0;
  static constexpr int amplitudes_binding = 0;
  struct Uniforms {
    int first{};
    int count{};
    glm::ivec3 texels{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("first", first);
      visitor("count", count);
      visitor("texels", texels);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/envelope.comp",
            "envelope.header.glsl",
            {
                {"SOURCE", static_cast<int>(source), name_of(source)},
            },
            {int{envelope_lanes}, 1, 1},
            std::size_t{0}};
  }
};

struct SampleEnvelopeShader {
  EnvelopeLayout storage{};
  static constexpr int envelope_binding = 0;
  static constexpr int points_binding = 0;
  static constexpr int samples_binding = 1;
  struct Uniforms {
    glm::ivec3 counts{};
    int count{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("count", count);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/sample.comp",
            "sample_envelope.header.glsl",
            {
                {"STORAGE", static_cast<int>(storage), name_of(storage)},
            },
            {int{envelope_lanes}, 1, 1},
            std::size_t{0}};
  }
};

struct BoundBricksShader {
  EnvelopeLayout storage{};
  static constexpr int envelope_binding = 0;
  static constexpr int bricks_binding = 0;
  struct Uniforms {
    glm::ivec3 counts{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/bound_bricks.comp",
            "bound_bricks.header.glsl",
            {
                {"STORAGE", static_cast<int>(storage), name_of(storage)},
            },
            {int{brick_reach}, int{brick_reach}, 1},
            std::size_t{0} + std::size_t{4} * (2)};
  }
};

struct RefitBricksShader {
  static constexpr int bricks_binding = 0;
  struct Uniforms {
    glm::ivec3 counts{};
    int first_tier{};
    int first_node{};
    int top_tier{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("first_tier", first_tier);
      visitor("first_node", first_node);
      visitor("top_tier", top_tier);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/refit_bricks.comp",
            "refit_bricks.header.glsl",
            {
            },
            {8, 8, 8},
            std::size_t{0} + std::size_t{4} * (512)};
  }
};

struct FindMaximaShader {
  EnvelopeLayout storage{};
  static constexpr int envelope_binding = 0;
  static constexpr int items_binding = 0;
  static constexpr int item_count_binding = 1;
  struct Uniforms {
    glm::ivec3 counts{};
    int first{};
    int count{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("first", first);
      visitor("count", count);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/find_maxima.comp",
            "find_maxima.header.glsl",
            {
                {"STORAGE", static_cast<int>(storage), name_of(storage)},
            },
            {int{envelope_lanes}, 1, 1},
            std::size_t{0}};
  }
};

struct FitTargetsShader {
  EnvelopeLayout storage{};
  static constexpr int envelope_binding = 0;
  static constexpr int items_binding = 0;
  static constexpr int item_count_binding = 1;
  static constexpr int fits_binding = 2;
  struct Uniforms {
    glm::ivec3 counts{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/fit_targets.comp",
            "fit_targets.header.glsl",
            {
                {"STORAGE", static_cast<int>(storage), name_of(storage)},
            },
            {int{maxima_lanes}, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
