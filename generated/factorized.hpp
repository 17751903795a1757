// Generated from meta/factorized.meta. Do not edit.
#pragma once

#include "generated/beamform.hpp"
#include "generated/model.hpp"
#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int merge_band = 6;
inline constexpr int merge_run = 4;
inline constexpr int merge_load = 2;
inline constexpr int tap_steps = 128;
inline constexpr int column_block = 4;
inline constexpr int delay_margin = 512;
inline constexpr int delay_lanes = 16;
inline constexpr int delay_share = 512;

enum class Algorithm { direct, factorized, auto_ };
constexpr std::array<std::string_view, 3> enum_names(Algorithm) { return {"direct", "factorized", "auto"}; }

struct DelayJob {
  alignas(16) glm::ivec3 boxes{};
  alignas(4) int first_group{};
  alignas(16) glm::ivec3 first_box{};
  alignas(4) int first_delay{};
  alignas(16) glm::ivec3 size{};
  alignas(4) int first_transmit{};
  alignas(16) glm::vec3 centre{};
  alignas(4) int first_receiver{};
  alignas(16) glm::ivec3 parent_size{};
  alignas(4) int box_delays{};
  alignas(16) glm::vec3 parent_centre{};
  alignas(4) int lines_first{};
  alignas(16) glm::ivec3 slab_first{};
  alignas(4) int marks_unheard{};
  alignas(16) glm::ivec3 slab_counts{};
  alignas(16) glm::ivec3 counts{};
  bool operator==(const DelayJob&) const = default;
};

struct MergeJob {
  alignas(16) glm::ivec3 boxes{};
  alignas(4) int first_group{};
  alignas(16) glm::ivec3 parents{};
  alignas(4) int frames{};
  alignas(16) glm::ivec3 siblings{};
  alignas(4) int runs{};
  alignas(16) glm::ivec3 skipped{};
  alignas(4) int inputs{};
  alignas(16) glm::ivec3 others{};
  alignas(4) int first_weight{};
  alignas(16) glm::ivec4 input_strides{};
  alignas(16) glm::ivec4 output_strides{};
  alignas(16) glm::ivec3 input_boxes{};
  alignas(4) int last_start{};
  alignas(16) glm::ivec3 output_boxes{};
  alignas(4) float offset{};
  alignas(16) glm::ivec3 delays{};
  alignas(4) int merges_receivers{};
  alignas(8) glm::ivec2 receiver_strides{};
  alignas(4) int is_last{};
  alignas(4) int outputs{};
  bool operator==(const MergeJob&) const = default;
};

struct FinishJob {
  alignas(16) glm::ivec3 boxes{};
  alignas(4) int first_group{};
  alignas(16) glm::ivec3 size{};
  alignas(4) int first_frame{};
  alignas(16) glm::ivec3 corner{};
  alignas(4) int frames{};
  alignas(16) glm::ivec3 first{};
  alignas(4) int is_first{};
  alignas(16) glm::ivec3 end{};
  alignas(4) int is_last{};
  alignas(16) glm::ivec3 counts{};
  alignas(4) float gain{};
  alignas(16) glm::ivec3 records{};
  alignas(4) float offset{};
  alignas(16) glm::ivec3 input_strides{};
  alignas(4) float lowest{};
  alignas(16) glm::ivec3 input_boxes{};
  alignas(4) float highest{};
  alignas(16) glm::ivec4 delays{};
  bool operator==(const FinishJob&) const = default;
};

struct DelaysShader {
  bool lattice{};
  Paths paths{};
  static constexpr int jobs_binding = 0;
  static constexpr int transmits_binding = 1;
  static constexpr int receivers_binding = 2;
  static constexpr int firings_binding = 3;
  static constexpr int delays_binding = 4;
  struct Uniforms {
    int first_job{};
    int job_count{};
    int first_group{};
    glm::vec3 grid_origin{};
    glm::vec3 grid_step_x{};
    glm::vec3 grid_step_y{};
    glm::vec3 grid_step_z{};
    glm::vec3 lattice_u{};
    glm::vec3 lattice_v{};
    glm::vec4 lattice_normal{};
    float aperture{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("first_job", first_job);
      visitor("job_count", job_count);
      visitor("first_group", first_group);
      visitor("grid_origin", grid_origin);
      visitor("grid_step_x", grid_step_x);
      visitor("grid_step_y", grid_step_y);
      visitor("grid_step_z", grid_step_z);
      visitor("lattice_u", lattice_u);
      visitor("lattice_v", lattice_v);
      visitor("lattice_normal", lattice_normal);
      visitor("aperture", aperture);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"factorized/delays.comp",
            "delays.header.glsl",
            {
                {"LATTICE", static_cast<int>(lattice), ""},
                {"PATHS", static_cast<int>(paths), name_of(paths)},
            },
            {128, 1, 1},
            std::size_t{0}};
  }
};

struct MergeShader {
  int taps{};
  int tap_loads{};
  int weight_loads{};
  int most_inputs{};
  int ahead{};
  bool half_storage{};
  bool half_arithmetic{};
  int lanes{};
  static constexpr int jobs_binding = 0;
  static constexpr int windows_binding = 1;
  static constexpr int delays_binding = 2;
  static constexpr int tap_rows_binding = 3;
  static constexpr int weight_rows_binding = 4;
  static constexpr int merged_binding = 5;
  static constexpr int finished_binding = 6;
  struct Uniforms {
    glm::uvec2 delays_address{};
    glm::uvec2 windows_address{};
    int first_job{};
    int job_count{};
    int first_group{};
    float cycles_per_unit{};
    float radians_per_unit{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("delays_address", delays_address);
      visitor("windows_address", windows_address);
      visitor("first_job", first_job);
      visitor("job_count", job_count);
      visitor("first_group", first_group);
      visitor("cycles_per_unit", cycles_per_unit);
      visitor("radians_per_unit", radians_per_unit);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"factorized/merge.comp",
            "merge.header.glsl",
            {
                {"TAPS", static_cast<int>(taps), ""},
                {"TAP_LOADS", static_cast<int>(tap_loads), ""},
                {"WEIGHT_LOADS", static_cast<int>(weight_loads), ""},
                {"MOST_INPUTS", static_cast<int>(most_inputs), ""},
                {"AHEAD", static_cast<int>(ahead), ""},
                {"HALF_STORAGE", static_cast<int>(half_storage), ""},
                {"HALF_ARITHMETIC", static_cast<int>(half_arithmetic), ""},
                {"LANES", static_cast<int>(lanes), ""},
            },
            {int{lanes}, 1, 1},
            std::size_t{0} + std::size_t{16} * (int{tap_steps} * int{merge_load} * int{tap_loads}) + std::size_t{16} * (int{most_inputs} * int{weight_loads})};
  }
};

struct FinishShader {
  bool lattice{};
  Paths paths{};
  Receivers receiver_shape{};
  bool transmit_apodization{};
  Window window{};
  int taps{};
  int frames{};
  int blocks{};
  int fraction_bits{};
  bool touches{};
  bool half_storage{};
  bool half_arithmetic{};
  int lanes{};
  int reserve{};
  static constexpr int jobs_binding = 0;
  static constexpr int windows_binding = 1;
  static constexpr int delays_binding = 2;
  static constexpr int transmits_binding = 3;
  static constexpr int receivers_binding = 4;
  static constexpr int firings_binding = 5;
  static constexpr int peaks_binding = 6;
  static constexpr int marks_binding = 7;
  static constexpr int voxels_binding = 8;
  static constexpr int tap_series_binding = 9;
  struct Uniforms {
    glm::uvec2 delays_address{};
    glm::uvec2 windows_address{};
    int first_job{};
    int job_count{};
    int first_group{};
    glm::vec3 grid_origin{};
    glm::vec3 grid_step_x{};
    glm::vec3 grid_step_y{};
    glm::vec3 grid_step_z{};
    glm::vec3 lattice_u{};
    glm::vec3 lattice_v{};
    glm::vec4 lattice_normal{};
    glm::ivec3 region_first{};
    glm::ivec3 region_counts{};
    int first_voxel{};
    int image_stride{};
    float cycles_per_unit{};
    float radians_per_unit{};
    float aperture{};
    int gain_exponent{};
    float faintest{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("delays_address", delays_address);
      visitor("windows_address", windows_address);
      visitor("first_job", first_job);
      visitor("job_count", job_count);
      visitor("first_group", first_group);
      visitor("grid_origin", grid_origin);
      visitor("grid_step_x", grid_step_x);
      visitor("grid_step_y", grid_step_y);
      visitor("grid_step_z", grid_step_z);
      visitor("lattice_u", lattice_u);
      visitor("lattice_v", lattice_v);
      visitor("lattice_normal", lattice_normal);
      visitor("region_first", region_first);
      visitor("region_counts", region_counts);
      visitor("first_voxel", first_voxel);
      visitor("image_stride", image_stride);
      visitor("cycles_per_unit", cycles_per_unit);
      visitor("radians_per_unit", radians_per_unit);
      visitor("aperture", aperture);
      visitor("gain_exponent", gain_exponent);
      visitor("faintest", faintest);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"factorized/finish.comp",
            "finish.header.glsl",
            {
                {"LATTICE", static_cast<int>(lattice), ""},
                {"PATHS", static_cast<int>(paths), name_of(paths)},
                {"RECEIVER_SHAPE", static_cast<int>(receiver_shape), name_of(receiver_shape)},
                {"TRANSMIT_APODIZATION", static_cast<int>(transmit_apodization), ""},
                {"WINDOW", static_cast<int>(window), name_of(window)},
                {"TAPS", static_cast<int>(taps), ""},
                {"FRAMES", static_cast<int>(frames), ""},
                {"BLOCKS", static_cast<int>(blocks), ""},
                {"FRACTION_BITS", static_cast<int>(fraction_bits), ""},
                {"TOUCHES", static_cast<int>(touches), ""},
                {"HALF_STORAGE", static_cast<int>(half_storage), ""},
                {"HALF_ARITHMETIC", static_cast<int>(half_arithmetic), ""},
                {"LANES", static_cast<int>(lanes), ""},
                {"RESERVE", static_cast<int>(reserve), ""},
            },
            {int{lanes}, 1, 1},
            std::size_t{0} + std::size_t{4} * (int{reserve})};
  }
};

}  // namespace glbeam
