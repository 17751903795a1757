// Generated from meta/ulm.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int ulm_lanes = 256;
inline constexpr int ulm_run = 2048;
inline constexpr int ulm_fit_lanes = 64;

struct SpotFit {
  alignas(16) glm::vec3 shift{};
  alignas(4) int place{};
  alignas(16) glm::vec3 widths{};
  alignas(4) float level{};
  bool operator==(const SpotFit&) const = default;
};

struct UlmLevelsShader {
  int floats{};
  static constexpr int images_binding = 0;
  static constexpr int levels_binding = 1;
  static constexpr int runs_binding = 2;
  struct Uniforms {
    int voxels{};
    int image_stride{};
    int first_frame{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("voxels", voxels);
      visitor("image_stride", image_stride);
      visitor("first_frame", first_frame);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"ulm/levels.comp",
            "ulm_levels.header.glsl",
            {
                {"FLOATS", static_cast<int>(floats), ""},
            },
            {int{ulm_lanes}, 1, 1},
            std::size_t{0} + std::size_t{16} * (int{ulm_lanes})};
  }
};

struct UlmThresholdsShader {
  static constexpr int runs_binding = 0;
  static constexpr int thresholds_binding = 1;
  struct Uniforms {
    int run_count{};
    float over_noise{};
    float under_peak{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("run_count", run_count);
      visitor("over_noise", over_noise);
      visitor("under_peak", under_peak);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"ulm/thresholds.comp",
            "ulm_thresholds.header.glsl",
            {
            },
            {int{ulm_lanes}, 1, 1},
            std::size_t{0} + std::size_t{16} * (int{ulm_lanes})};
  }
};

struct UlmDetectShader {
  static constexpr int levels_binding = 0;
  static constexpr int thresholds_binding = 1;
  static constexpr int places_binding = 2;
  static constexpr int place_count_binding = 3;
  struct Uniforms {
    glm::ivec3 counts{};
    glm::ivec3 margin{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("margin", margin);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"ulm/detect.comp",
            "ulm_detect.header.glsl",
            {
            },
            {int{ulm_lanes}, 1, 1},
            std::size_t{0}};
  }
};

struct UlmLocalizeShader {
  int dimensions{};
  static constexpr int levels_binding = 0;
  static constexpr int places_binding = 1;
  static constexpr int fits_binding = 2;
  struct Uniforms {
    glm::ivec3 counts{};
    glm::ivec3 reach{};
    glm::ivec3 spacing{};
    int first{};
    int count{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("reach", reach);
      visitor("spacing", spacing);
      visitor("first", first);
      visitor("count", count);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"ulm/localize.comp",
            "ulm_localize.header.glsl",
            {
                {"DIMENSIONS", static_cast<int>(dimensions), ""},
            },
            {int{ulm_fit_lanes}, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
