// Generated from meta/beamform.meta. Do not edit.
#pragma once

#include "generated/model.hpp"
#include "meta/schema.hpp"

namespace glbeam {

enum class Kernel { transmits, pairs, lattice, ensemble };
constexpr std::array<std::string_view, 4> enum_names(Kernel) { return {"transmits", "pairs", "lattice", "ensemble"}; }

enum class Paths { planes, sources, any };
constexpr std::array<std::string_view, 3> enum_names(Paths) { return {"planes", "sources", "any"}; }

enum class Receivers { points, lines, any };
constexpr std::array<std::string_view, 3> enum_names(Receivers) { return {"points", "lines", "any"}; }

struct TransmitRecord {
  alignas(16) glm::vec3 direction{};
  alignas(4) float offset{};
  alignas(16) glm::vec3 source{};
  alignas(4) int wave{};
  alignas(16) glm::vec3 axis{};
  alignas(4) float cone_secant{};
  alignas(16) glm::vec3 origin{};
  alignas(4) float margin{};
  alignas(16) glm::vec4 beam_across_0{};
  alignas(16) glm::vec4 beam_across_1{};
  alignas(16) glm::vec4 beam_sides_0{};
  alignas(16) glm::vec4 beam_sides_1{};
  alignas(16) glm::vec4 axial_focus{};
  alignas(16) glm::vec3 source_to_origin{};
  alignas(4) int first_firing{};
  alignas(16) glm::vec3 leads{};
  alignas(4) int firing_count{};
  bool operator==(const TransmitRecord&) const = default;
};

struct ReceiverRecord {
  alignas(16) glm::vec3 position{};
  alignas(4) float weight{};
  alignas(16) glm::vec3 normal{};
  alignas(4) int delayed_channel{};
  alignas(16) glm::vec3 axis{};
  alignas(4) int begins{};
  bool operator==(const ReceiverRecord&) const = default;
};

struct BeamformShader {
  Kernel kernel{};
  int block{};
  int flush{};
  int tile_x{};
  int tile_y{};
  Paths paths{};
  Receivers receiver_shape{};
  bool transmit_apodization{};
  Window window{};
  bool fit_window{};
  GridKind grid_kind{};
  int layers{};
  bool radial{};
  bool volume{};
  int delayed_channels{};
  Beamformer beamformer{};
  Interpolation interpolation{};
  bool half_storage{};
  bool half_arithmetic{};
  bool pointers{};
  int interleave{};
  int team{};
  int row_entries{};
  bool slow_carrier{};
  int reserve{};
  static constexpr int traces_binding = 0;
  static constexpr int transmits_binding = 1;
  static constexpr int receivers_binding = 2;
  static constexpr int firings_binding = 3;
  static constexpr int peaks_binding = 4;
  static constexpr int marks_binding = 5;
  static constexpr int voxels_binding = 6;
  static constexpr int carried_binding = 7;
  static constexpr int points_binding = 8;
  static constexpr int channel_weights_binding = 9;
  static constexpr int lattices_binding = 10;
  static constexpr int surfaces_binding = 11;
  static constexpr int sources_binding = 12;
  static constexpr int times_binding = 13;
  static constexpr int fronts_binding = 14;
  struct Uniforms {
    glm::uvec2 traces_address{};
    glm::vec3 grid_origin{};
    glm::vec3 grid_step_x{};
    glm::vec3 grid_step_y{};
    glm::vec3 grid_step_z{};
    glm::ivec3 grid_counts{};
    glm::vec3 grid_apex{};
    float units_per_metre{};
    int first_edge{};
    int first_tile{};
    int first_voxel{};
    int frames{};
    int image_stride{};
    int first_row{};
    int batch_rows{};
    int first_transmit{};
    int transmit_count{};
    int first_receiver{};
    int receiver_count{};
    int partner_count{};
    glm::vec3 lattice_u{};
    glm::vec3 lattice_v{};
    glm::vec4 lattice_normal{};
    float cycles_per_unit{};
    float radians_per_unit{};
    float aperture{};
    int gain_exponent{};
    float faintest{};
    int is_first{};
    int is_last{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("traces_address", traces_address);
      visitor("grid_origin", grid_origin);
      visitor("grid_step_x", grid_step_x);
      visitor("grid_step_y", grid_step_y);
      visitor("grid_step_z", grid_step_z);
      visitor("grid_counts", grid_counts);
      visitor("grid_apex", grid_apex);
      visitor("units_per_metre", units_per_metre);
      visitor("first_edge", first_edge);
      visitor("first_tile", first_tile);
      visitor("first_voxel", first_voxel);
      visitor("frames", frames);
      visitor("image_stride", image_stride);
      visitor("first_row", first_row);
      visitor("batch_rows", batch_rows);
      visitor("first_transmit", first_transmit);
      visitor("transmit_count", transmit_count);
      visitor("first_receiver", first_receiver);
      visitor("receiver_count", receiver_count);
      visitor("partner_count", partner_count);
      visitor("lattice_u", lattice_u);
      visitor("lattice_v", lattice_v);
      visitor("lattice_normal", lattice_normal);
      visitor("cycles_per_unit", cycles_per_unit);
      visitor("radians_per_unit", radians_per_unit);
      visitor("aperture", aperture);
      visitor("gain_exponent", gain_exponent);
      visitor("faintest", faintest);
      visitor("is_first", is_first);
      visitor("is_last", is_last);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"beamform/beamform.comp",
            "beamform.header.glsl",
            {
                {"KERNEL", static_cast<int>(kernel), name_of(kernel)},
                {"BLOCK", static_cast<int>(block), ""},
                {"FLUSH", static_cast<int>(flush), ""},
                {"TILE_X", static_cast<int>(tile_x), ""},
                {"TILE_Y", static_cast<int>(tile_y), ""},
                {"PATHS", static_cast<int>(paths), name_of(paths)},
                {"RECEIVER_SHAPE", static_cast<int>(receiver_shape), name_of(receiver_shape)},
                {"TRANSMIT_APODIZATION", static_cast<int>(transmit_apodization), ""},
                {"WINDOW", static_cast<int>(window), name_of(window)},
                {"FIT_WINDOW", static_cast<int>(fit_window), ""},
                {"GRID_KIND", static_cast<int>(grid_kind), name_of(grid_kind)},
                {"LAYERS", static_cast<int>(layers), ""},
                {"RADIAL", static_cast<int>(radial), ""},
                {"VOLUME", static_cast<int>(volume), ""},
                {"DELAYED_CHANNELS", static_cast<int>(delayed_channels), ""},
                {"BEAMFORMER", static_cast<int>(beamformer), name_of(beamformer)},
                {"INTERPOLATION", static_cast<int>(interpolation), name_of(interpolation)},
                {"HALF_STORAGE", static_cast<int>(half_storage), ""},
                {"HALF_ARITHMETIC", static_cast<int>(half_arithmetic), ""},
                {"POINTERS", static_cast<int>(pointers), ""},
                {"INTERLEAVE", static_cast<int>(interleave), ""},
                {"TEAM", static_cast<int>(team), ""},
                {"ROW_ENTRIES", static_cast<int>(row_entries), ""},
                {"SLOW_CARRIER", static_cast<int>(slow_carrier), ""},
                {"RESERVE", static_cast<int>(reserve), ""},
            },
            {int{tile_x}, int{tile_y}, 1},
            std::size_t{0} + std::size_t{4} * (int{reserve}) + std::size_t{16} * (int{team} / 8 * int{flush} * ( int{tile_x} * int{tile_y} + 8 )) + std::size_t{4} * (int{team} / 8 * int{flush} * int{tile_x} * int{tile_y} / 8)};
  }
};

}  // namespace glbeam
