// Generated from meta/model.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int max_channels = 16384;
inline constexpr int max_events = 16384;
inline constexpr int max_samples = 1048576;
inline constexpr int max_traces = 16777216;
inline constexpr int max_frame_bytes = 2000000000;
inline constexpr int max_hadamard_order = 256;
inline constexpr int max_code_size = 2048;
inline constexpr int max_filter_taps = 8191;
inline constexpr int max_voxels = 250000000;

enum class SampleKind { int16, float16, float32 };
constexpr std::array<std::string_view, 3> enum_names(SampleKind) { return {"int16", "float16", "float32"}; }

enum class Decode { none, hadamard, matrix };
constexpr std::array<std::string_view, 3> enum_names(Decode) { return {"none", "hadamard", "matrix"}; }

enum class Contrast { none, a1s2, a2 };
constexpr std::array<std::string_view, 3> enum_names(Contrast) { return {"none", "a1s2", "a2"}; }

enum class Wave { none, plane, point, line, delays };
constexpr std::array<std::string_view, 5> enum_names(Wave) { return {"none", "plane", "point", "line", "delays"}; }

enum class Interpolation { nearest, linear, cubic };
constexpr std::array<std::string_view, 3> enum_names(Interpolation) { return {"nearest", "linear", "cubic"}; }

enum class Window { uniform, hann, hamming, tukey };
constexpr std::array<std::string_view, 4> enum_names(Window) { return {"uniform", "hann", "hamming", "tukey"}; }

enum class Beamformer { das, coherency, cf, pcf, dmas, mv, slsc, loc, gcf };
constexpr std::array<std::string_view, 9> enum_names(Beamformer) { return {"das", "coherency", "cf", "pcf", "dmas", "mv", "slsc", "loc", "gcf"}; }

enum class GridKind { box, sector, list };
constexpr std::array<std::string_view, 3> enum_names(GridKind) { return {"box", "sector", "list"}; }

enum class Precision { fast, full };
constexpr std::array<std::string_view, 2> enum_names(Precision) { return {"fast", "full"}; }

enum class FilterKind { none, kaiser, matched, hilbert };
constexpr std::array<std::string_view, 4> enum_names(FilterKind) { return {"none", "kaiser", "matched", "hilbert"}; }

}  // namespace glbeam
