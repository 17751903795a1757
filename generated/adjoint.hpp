// Generated from meta/adjoint.meta. Do not edit.
#pragma once

#include "generated/beamform.hpp"
#include "generated/model.hpp"
#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int spread_margin = 3;

struct SpreadRow {
  alignas(8) glm::vec2 weight{};
  alignas(4) int row{};
  alignas(4) float mute_end{};
  bool operator==(const SpreadRow&) const = default;
};

struct SpreadShader {
  int block{};
  int span{};
  int real_bins{};
  int lanes{};
  int line_voxels{};
  int lines{};
  Paths paths{};
  Receivers receiver_shape{};
  bool transmit_apodization{};
  Window window{};
  bool fit_window{};
  GridKind grid_kind{};
  int layers{};
  bool radial{};
  bool volume{};
  Interpolation interpolation{};
  int row_entries{};
  static constexpr int image_binding = 0;
  static constexpr int points_binding = 1;
  static constexpr int scales_binding = 2;
  static constexpr int transmits_binding = 3;
  static constexpr int receivers_binding = 4;
  static constexpr int firings_binding = 5;
  static constexpr int rows_binding = 6;
  static constexpr int lattices_binding = 7;
  static constexpr int surfaces_binding = 8;
  static constexpr int sources_binding = 9;
  static constexpr int times_binding = 10;
  static constexpr int fronts_binding = 11;
  struct Uniforms {
    glm::vec3 grid_origin{};
    glm::vec3 grid_step_x{};
    glm::vec3 grid_step_y{};
    glm::vec3 grid_step_z{};
    glm::ivec3 grid_counts{};
    glm::vec3 grid_apex{};
    float units_per_metre{};
    int first_edge{};
    float aperture{};
    float cycles_per_unit{};
    int samples{};
    int first_voxel{};
    int voxel_count{};
    int run_voxels{};
    int first_transmit{};
    int transmit_count{};
    int first_receiver{};
    int first_row{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("grid_origin", grid_origin);
      visitor("grid_step_x", grid_step_x);
      visitor("grid_step_y", grid_step_y);
      visitor("grid_step_z", grid_step_z);
      visitor("grid_counts", grid_counts);
      visitor("grid_apex", grid_apex);
      visitor("units_per_metre", units_per_metre);
      visitor("first_edge", first_edge);
      visitor("aperture", aperture);
      visitor("cycles_per_unit", cycles_per_unit);
      visitor("samples", samples);
      visitor("first_voxel", first_voxel);
      visitor("voxel_count", voxel_count);
      visitor("run_voxels", run_voxels);
      visitor("first_transmit", first_transmit);
      visitor("transmit_count", transmit_count);
      visitor("first_receiver", first_receiver);
      visitor("first_row", first_row);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"adjoint/spread.comp",
            "spread.header.glsl",
            {
                {"BLOCK", static_cast<int>(block), ""},
                {"SPAN", static_cast<int>(span), ""},
                {"REAL_BINS", static_cast<int>(real_bins), ""},
                {"LANES", static_cast<int>(lanes), ""},
                {"LINE_VOXELS", static_cast<int>(line_voxels), ""},
                {"LINES", static_cast<int>(lines), ""},
                {"PATHS", static_cast<int>(paths), name_of(paths)},
                {"RECEIVER_SHAPE", static_cast<int>(receiver_shape), name_of(receiver_shape)},
                {"TRANSMIT_APODIZATION", static_cast<int>(transmit_apodization), ""},
                {"WINDOW", static_cast<int>(window), name_of(window)},
                {"FIT_WINDOW", static_cast<int>(fit_window), ""},
                {"GRID_KIND", static_cast<int>(grid_kind), name_of(grid_kind)},
                {"LAYERS", static_cast<int>(layers), ""},
                {"RADIAL", static_cast<int>(radial), ""},
                {"VOLUME", static_cast<int>(volume), ""},
                {"INTERPOLATION", static_cast<int>(interpolation), name_of(interpolation)},
                {"ROW_ENTRIES", static_cast<int>(row_entries), ""},
            },
            {int{lanes}, 1, 1},
            std::size_t{0} + std::size_t{4} * (2 * int{real_bins})};
  }
};

struct UnfilterShader {
  bool complex_output{};
  static constexpr int rows_binding = 0;
  static constexpr int readers_binding = 1;
  static constexpr int first_readers_binding = 2;
  static constexpr int taps_binding = 3;
  static constexpr int rotations_binding = 4;
  static constexpr int traces_binding = 5;
  struct Uniforms {
    int first_trace{};
    int samples{};
    int outputs{};
    int tap_count{};
    int lead{};
    int decimation{};
    float mute_slope{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("first_trace", first_trace);
      visitor("samples", samples);
      visitor("outputs", outputs);
      visitor("tap_count", tap_count);
      visitor("lead", lead);
      visitor("decimation", decimation);
      visitor("mute_slope", mute_slope);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"adjoint/unfilter.comp",
            "unfilter.header.glsl",
            {
                {"COMPLEX_OUTPUT", static_cast<int>(complex_output), ""},
            },
            {128, 1, 1},
            std::size_t{0}};
  }
};

struct EncodeShader {
  static constexpr int decoded_binding = 0;
  static constexpr int matrix_binding = 1;
  static constexpr int recorded_binding = 2;
  struct Uniforms {
    int first_trace{};
    int numbers{};
    int events{};
    int decoded_events{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("first_trace", first_trace);
      visitor("numbers", numbers);
      visitor("events", events);
      visitor("decoded_events", decoded_events);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"adjoint/encode.comp",
            "encode.header.glsl",
            {
            },
            {128, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
