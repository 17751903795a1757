// Generated from meta/radix.meta. Do not edit.
#pragma once

#include "generated/envelope.hpp"
#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int radix_bins = 256;
inline constexpr int sort_digits = 8;
inline constexpr int sort_run = 512;
inline constexpr int sort_tile = 2048;
inline constexpr int select_columns = 32;
inline constexpr int select_rows = 128;

struct SortQueue {
  alignas(16) glm::ivec4 runs{};
  alignas(16) glm::ivec4 segments{};
  alignas(16) glm::ivec4 tiles{};
  bool operator==(const SortQueue&) const = default;
};

struct SelectState {
  alignas(4) unsigned key{};
  alignas(4) unsigned rank{};
  alignas(4) unsigned total{};
  alignas(4) unsigned peak{};
  alignas(4) unsigned peak_voxel{};
  bool operator==(const SelectState&) const = default;
};

struct SortStartShader {
  static constexpr int queues_binding = 0;
  static constexpr int runs_binding = 1;
  static constexpr int next_segments_binding = 2;
  static constexpr int next_tiles_binding = 3;
  static constexpr int item_count_binding = 4;
  struct Uniforms {
    unsigned keep{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("keep", keep);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/sort_start.comp",
            "sort_start.header.glsl",
            {
            },
            {1, 1, 1},
            std::size_t{0}};
  }
};

struct SortRunsShader {
  static constexpr int items_binding = 0;
  static constexpr int spare_binding = 1;
  static constexpr int runs_binding = 2;
  struct Uniforms {
    int digit{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("digit", digit);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/sort_runs.comp",
            "sort_runs.header.glsl",
            {
            },
            {int{sort_run} / 2, 1, 1},
            std::size_t{0} + std::size_t{8} * (int{sort_run})};
  }
};

struct SortTilesShader {
  bool scatter{};
  static constexpr int source_binding = 0;
  static constexpr int destination_binding = 1;
  static constexpr int tiles_binding = 2;
  static constexpr int histograms_binding = 3;
  struct Uniforms {
    int digit{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("digit", digit);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/sort_tiles.comp",
            "sort_tiles.header.glsl",
            {
                {"SCATTER", static_cast<int>(scatter), ""},
            },
            {int{radix_bins}, 1, 1},
            std::size_t{0} + std::size_t{4} * (int{radix_bins})};
  }
};

struct SortSplitShader {
  static constexpr int queues_binding = 0;
  static constexpr int runs_binding = 1;
  static constexpr int next_segments_binding = 2;
  static constexpr int next_tiles_binding = 3;
  static constexpr int segments_binding = 4;
  static constexpr int histograms_binding = 5;
  struct Uniforms {
    int digit{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("digit", digit);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/sort_split.comp",
            "sort_split.header.glsl",
            {
            },
            {int{radix_bins}, 1, 1},
            std::size_t{0} + std::size_t{4} * (int{radix_bins})};
  }
};

struct SelectCountShader {
  EnvelopeLayout storage{};
  bool masked{};
  bool sector{};
  static constexpr int envelope_binding = 0;
  static constexpr int mask_binding = 1;
  static constexpr int state_binding = 0;
  static constexpr int histogram_binding = 1;
  struct Uniforms {
    glm::ivec3 counts{};
    glm::vec4 gain{};
    float mask_floor{};
    glm::vec4 azimuth{};
    glm::vec4 elevation{};
    int digit{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("counts", counts);
      visitor("gain", gain);
      visitor("mask_floor", mask_floor);
      visitor("azimuth", azimuth);
      visitor("elevation", elevation);
      visitor("digit", digit);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/select_count.comp",
            "select_count.header.glsl",
            {
                {"STORAGE", static_cast<int>(storage), name_of(storage)},
                {"MASKED", static_cast<int>(masked), ""},
                {"SECTOR", static_cast<int>(sector), ""},
            },
            {int{radix_bins}, 1, 1},
            std::size_t{0} + std::size_t{4} * (int{radix_bins})};
  }
};

struct SelectPickShader {
  static constexpr int state_binding = 0;
  static constexpr int histogram_binding = 1;
  struct Uniforms {
    unsigned per_million{};
    int digit{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("per_million", per_million);
      visitor("digit", digit);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"render/select_pick.comp",
            "select_pick.header.glsl",
            {
            },
            {int{radix_bins}, 1, 1},
            std::size_t{0} + std::size_t{4} * (int{radix_bins})};
  }
};

}  // namespace glbeam
