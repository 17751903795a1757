// Generated from meta/pipeline.meta. Do not edit.
#pragma once

#include "generated/model.hpp"
#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int magnitude_bins = 256;
inline constexpr int level_marks = 128;
inline constexpr int matrix_block = 16;

enum class Fault { non_finite, swamped, blank, faint };
constexpr std::array<std::string_view, 4> enum_names(Fault) { return {"non-finite", "swamped", "blank", "faint"}; }

enum class Kernel { transmits, pairs, lattice, ensemble };
constexpr std::array<std::string_view, 4> enum_names(Kernel) { return {"transmits", "pairs", "lattice", "ensemble"}; }

enum class Paths { planes, sources, any };
constexpr std::array<std::string_view, 3> enum_names(Paths) { return {"planes", "sources", "any"}; }

enum class Receivers { points, lines, any };
constexpr std::array<std::string_view, 3> enum_names(Receivers) { return {"points", "lines", "any"}; }

struct TraceRow {
  alignas(4) int start{};
  alignas(4) float mute_end{};
  alignas(8) glm::vec2 weight{};
  bool operator==(const TraceRow&) const = default;
};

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
  alignas(16) glm::vec3 axis{};
  bool operator==(const ReceiverRecord&) const = default;
};

struct PeakShader {
  SampleKind kind{};
  bool subgroups{};
  static constexpr int raw_binding = 0;
  static constexpr int starts_binding = 1;
  static constexpr int peaks_binding = 2;
  static constexpr int histograms_binding = 3;
  struct Uniforms {
    int first_start{};
    int frames{};
    int channels{};
    int events{};
    int event_stride{};
    int numbers{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("first_start", first_start);
      visitor("frames", frames);
      visitor("channels", channels);
      visitor("events", events);
      visitor("event_stride", event_stride);
      visitor("numbers", numbers);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"peak.comp",
            "peak.header.glsl",
            {
                {"KIND", static_cast<int>(kind), name_of(kind)},
                {"SUBGROUPS", static_cast<int>(subgroups), ""},
            },
            {int{magnitude_bins}, 1, 1},
            std::size_t{0} + std::size_t{4} * (1) + std::size_t{4} * (int{magnitude_bins})};
  }
};

struct CheckShader {
  bool floats{};
  static constexpr int peaks_binding = 0;
  static constexpr int histograms_binding = 1;
  static constexpr int marks_binding = 2;
  static constexpr int faults_binding = 3;
  struct Uniforms {
    int first_fault{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("first_fault", first_fault);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"check.comp",
            "check.header.glsl",
            {
                {"FLOATS", static_cast<int>(floats), ""},
            },
            {int{magnitude_bins}, 1, 1},
            std::size_t{0} + std::size_t{4} * (int{floats} * int{magnitude_bins}) + std::size_t{4} * (1)};
  }
};

struct DecodeMatrixShader {
  SampleKind kind{};
  Contrast contrast{};
  static constexpr int raw_binding = 0;
  static constexpr int starts_binding = 1;
  static constexpr int matrix_binding = 2;
  static constexpr int decoded_binding = 3;
  struct Uniforms {
    int first_start{};
    int numbers{};
    int events{};
    int event_stride{};
    int decoded_events{};
    int output_stride{};
    int first_block{};
    int blocks{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("first_start", first_start);
      visitor("numbers", numbers);
      visitor("events", events);
      visitor("event_stride", event_stride);
      visitor("decoded_events", decoded_events);
      visitor("output_stride", output_stride);
      visitor("first_block", first_block);
      visitor("blocks", blocks);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"decode_matrix.comp",
            "decode_matrix.header.glsl",
            {
                {"KIND", static_cast<int>(kind), name_of(kind)},
                {"CONTRAST", static_cast<int>(contrast), name_of(contrast)},
            },
            {128, 1, 1},
            std::size_t{0}};
  }
};

struct DecodeShader {
  SampleKind kind{};
  Contrast contrast{};
  int numbers{};
  int event_stride{};
  int output_stride{};
  bool aligned{};
  int width{};
  int lanes{};
  int base{};
  int inner{};
  int outer{};
  bool exchange{};
  static constexpr int raw_binding = 0;
  static constexpr int starts_binding = 1;
  static constexpr int decoded_binding = 2;
  struct Uniforms {
    int first_start{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("first_start", first_start);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"decode.comp",
            "decode.header.glsl",
            {
                {"KIND", static_cast<int>(kind), name_of(kind)},
                {"CONTRAST", static_cast<int>(contrast), name_of(contrast)},
                {"NUMBERS", static_cast<int>(numbers), ""},
                {"EVENT_STRIDE", static_cast<int>(event_stride), ""},
                {"OUTPUT_STRIDE", static_cast<int>(output_stride), ""},
                {"ALIGNED", static_cast<int>(aligned), ""},
                {"WIDTH", static_cast<int>(width), ""},
                {"LANES", static_cast<int>(lanes), ""},
                {"BASE", static_cast<int>(base), ""},
                {"INNER", static_cast<int>(inner), ""},
                {"OUTER", static_cast<int>(outer), ""},
                {"EXCHANGE", static_cast<int>(exchange), ""},
            },
            {int{lanes}, int{outer}, 1},
            std::size_t{0} + std::size_t{4} * (int{exchange} * int{inner} * int{outer} * int{lanes})};
  }
};

struct PackShader {
  SampleKind kind{};
  Contrast contrast{};
  int components{};
  int samples{};
  int taps{};
  int lead{};
  int decimation{};
  int outputs{};
  int lanes{};
  int run{};
  bool staged{};
  int line_stride{};
  bool aligned{};
  bool quadrature{};
  bool with_carrier{};
  bool mutes{};
  Interpolation interpolation{};
  bool half_storage{};
  int interleave{};
  int row_entries{};
  static constexpr int raw_binding = 0;
  static constexpr int raw_pairs_binding = 1;
  static constexpr int rows_binding = 2;
  static constexpr int coefficients_binding = 3;
  static constexpr int rotations_binding = 4;
  static constexpr int peaks_binding = 5;
  static constexpr int traces_binding = 6;
  struct Uniforms {
    int tap_count{};
    int first_source{};
    int first_row{};
    int gain_exponent{};
    float cycles_per_entry{};
    glm::vec2 rotation_step{};
    unsigned frame_numbers{};
    float mute_slope{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("tap_count", tap_count);
      visitor("first_source", first_source);
      visitor("first_row", first_row);
      visitor("gain_exponent", gain_exponent);
      visitor("cycles_per_entry", cycles_per_entry);
      visitor("rotation_step", rotation_step);
      visitor("frame_numbers", frame_numbers);
      visitor("mute_slope", mute_slope);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"pack.comp",
            "pack.header.glsl",
            {
                {"KIND", static_cast<int>(kind), name_of(kind)},
                {"CONTRAST", static_cast<int>(contrast), name_of(contrast)},
                {"COMPONENTS", static_cast<int>(components), ""},
                {"SAMPLES", static_cast<int>(samples), ""},
                {"TAPS", static_cast<int>(taps), ""},
                {"LEAD", static_cast<int>(lead), ""},
                {"DECIMATION", static_cast<int>(decimation), ""},
                {"OUTPUTS", static_cast<int>(outputs), ""},
                {"LANES", static_cast<int>(lanes), ""},
                {"RUN", static_cast<int>(run), ""},
                {"STAGED", static_cast<int>(staged), ""},
                {"LINE_STRIDE", static_cast<int>(line_stride), ""},
                {"ALIGNED", static_cast<int>(aligned), ""},
                {"QUADRATURE", static_cast<int>(quadrature), ""},
                {"WITH_CARRIER", static_cast<int>(with_carrier), ""},
                {"MUTES", static_cast<int>(mutes), ""},
                {"INTERPOLATION", static_cast<int>(interpolation), name_of(interpolation)},
                {"HALF_STORAGE", static_cast<int>(half_storage), ""},
                {"INTERLEAVE", static_cast<int>(interleave), ""},
                {"ROW_ENTRIES", static_cast<int>(row_entries), ""},
            },
            {int{lanes}, int{interleave}, 1},
            std::size_t{0} + std::size_t{8} * (int{interleave} * ( int{lanes} + int{staged} * int{taps} / ( int{run} * int{decimation} ) ) * int{line_stride}) + std::size_t{16} * (int{staged} * int{taps} / 2)};
  }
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
  Beamformer beamformer{};
  Interpolation interpolation{};
  bool half_storage{};
  bool half_arithmetic{};
  int interleave{};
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
  struct Uniforms {
    glm::uvec2 traces_address{};
    glm::vec3 grid_origin{};
    glm::vec3 grid_step_x{};
    glm::vec3 grid_step_y{};
    glm::vec3 grid_step_z{};
    glm::ivec3 grid_counts{};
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
    return {"beamform.comp",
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
                {"BEAMFORMER", static_cast<int>(beamformer), name_of(beamformer)},
                {"INTERPOLATION", static_cast<int>(interpolation), name_of(interpolation)},
                {"HALF_STORAGE", static_cast<int>(half_storage), ""},
                {"HALF_ARITHMETIC", static_cast<int>(half_arithmetic), ""},
                {"INTERLEAVE", static_cast<int>(interleave), ""},
                {"ROW_ENTRIES", static_cast<int>(row_entries), ""},
                {"SLOW_CARRIER", static_cast<int>(slow_carrier), ""},
                {"RESERVE", static_cast<int>(reserve), ""},
            },
            {int{tile_x}, int{tile_y}, 1},
            std::size_t{0} + std::size_t{4} * (int{reserve})};
  }
};

struct AverageShader {
  static constexpr int term_binding = 0;
  static constexpr int mean_binding = 1;
  struct Uniforms {
    int count{};
    int place{};
    template <class Visitor>
    void visit([[maybe_unused]] Visitor&& visitor) const {
      visitor("count", count);
      visitor("place", place);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"average.comp",
            "average.header.glsl",
            {
            },
            {256, 1, 1},
            std::size_t{0}};
  }
};

}  // namespace glbeam
