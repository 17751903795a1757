// Generated from meta/front_end.meta. Do not edit.
#pragma once

#include "generated/model.hpp"
#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int magnitude_bins = 256;
inline constexpr int level_marks = 128;
inline constexpr int matrix_block = 16;
inline constexpr int trace_margin = 32;

enum class Fault { non_finite, swamped, blank, faint };
constexpr std::array<std::string_view, 4> enum_names(Fault) { return {"non-finite", "swamped", "blank", "faint"}; }

struct TraceRow {
  alignas(4) int start{};
  alignas(4) float mute_end{};
  alignas(8) glm::vec2 weight{};
  bool operator==(const TraceRow&) const = default;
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
    return {"front_end/peak.comp",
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
    return {"front_end/check.comp",
            "check.header.glsl",
            {
                {"FLOATS", static_cast<int>(floats), ""},
            },
            {int{magnitude_bins}, 1, 1},
            std::size_t{0} + std::size_t{4} * (int{floats} * int{magnitude_bins}) + std::size_t{4} * (1) + std::size_t{4} * (int{floats})};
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
    return {"front_end/decode_matrix.comp",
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
    return {"front_end/decode.comp",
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
  bool plain{};
  bool single{};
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
    glm::vec2 sharpening{};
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
      visitor("sharpening", sharpening);
    }
  };
  [[nodiscard]] ShaderVariant variant() const {
    return {"front_end/pack.comp",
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
                {"PLAIN", static_cast<int>(plain), ""},
                {"SINGLE", static_cast<int>(single), ""},
                {"INTERPOLATION", static_cast<int>(interpolation), name_of(interpolation)},
                {"HALF_STORAGE", static_cast<int>(half_storage), ""},
                {"INTERLEAVE", static_cast<int>(interleave), ""},
                {"ROW_ENTRIES", static_cast<int>(row_entries), ""},
            },
            {int{lanes}, int{interleave}, 1},
            std::size_t{0} + std::size_t{8} * (int{interleave} * ( int{lanes} + int{staged} * int{taps} / ( int{run} * int{decimation} ) + int{interleave} / 8 ) * int{line_stride}) + std::size_t{16} * (int{staged} * int{taps} / 2)};
  }
};

}  // namespace glbeam
