// The records of a `.bp` file, byte for byte. An offset counts from the start of the file; -1 means absent.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace glbeam::io::bp {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::uint64_t magic = 0x5042504D455AFECA;
inline constexpr std::int32_t absent = -1;

using Matrix = std::array<float, 16>;  ///< Column-major.

/// Samples in a stored channel, stored channels, "frames" (here: acquisitions) and ensembles.
using Dimensions = std::array<std::uint32_t, 4>;

struct Counts {
  std::uint32_t samples;
  std::uint32_t channels;
  std::uint32_t events;
};

struct HeaderV1 {
  std::array<std::uint32_t, 3> magic_and_version;
  std::int16_t decode_mode;
  std::int16_t acquisition_kind;
  Dimensions dimensions;
  Counts counts;
  std::uint32_t frame_count;
  std::array<float, 2> pitch;
  Matrix transform;
  std::array<std::int16_t, 256> channel_mapping;
  std::array<float, 256> steering_angles;
  std::array<float, 256> focal_depths;
  std::array<std::int16_t, 256> sparse_elements;
  std::array<std::int16_t, 256> hadamard_rows;
  float sound_speed;
  float demodulation_frequency;
  float sampling_frequency;
  float time_offset;
  std::uint32_t transmit_mode;
};
static_assert(sizeof(HeaderV1) == 3724);

struct Signature {
  std::uint64_t magic;
  std::uint32_t major;
  std::uint32_t minor;
};

struct HeaderV2 {
  Signature signature;
  Dimensions dimensions;
  std::int32_t data_kind;
  std::int32_t data_offset;
  std::int32_t compression;
  std::int32_t decode_mode;
  std::int32_t sampling_mode;
  float sampling_frequency;
  float demodulation_frequency;
  float sound_speed;
  std::int32_t channel_mapping_offset;
  Counts counts;
  Matrix transform;
  std::array<float, 2> pitch;
  float time_offset;
  float group_acquisition_time;
  float ensemble_interval;
  std::int32_t acquisition_kind;
  std::int32_t acquisition_offset;
  std::int32_t contrast_mode;
  std::int32_t contrast_offset;
  std::int32_t emissions_offset;
};
static_assert(sizeof(HeaderV2) == 184);

struct HeaderV3 {
  Signature signature;
  Dimensions dimensions;
  std::uint64_t data_bytes;
  std::int32_t data_offset;
  std::int32_t data_kind;
  std::int32_t compression;
  std::int32_t layout;
  std::int32_t decode_mode;
  std::int32_t sampling_mode;
  float sampling_frequency;
  float sound_speed;
  std::int32_t channel_mapping_offset;
  Counts counts;
  std::array<std::uint32_t, 2> tiles;
  std::array<float, 2> pitch;
  float group_acquisition_time;
  float ensemble_interval;
  std::int32_t acquisition_kind;
  std::int32_t acquisition_offset;
  std::int32_t contrast_mode;
  std::uint32_t contrast_flags;
  std::int32_t contrast_offset;
  std::int32_t emissions_offset;
  std::int32_t time_offsets_offset;
  std::int32_t demodulation_frequencies_offset;
  std::int32_t transforms_offset;
  std::uint32_t string_count;
  std::int32_t strings_offset;
  std::int32_t extension_offset;
};
static_assert(sizeof(HeaderV3) == 160);

/// From `tiles` on it is version 3's.
struct HeaderV4 {
  Signature signature;
  std::uint64_t data_bytes;
  std::int32_t data_offset;
  std::int32_t compression;
  std::int32_t data_kind;
  std::int32_t layout;
  std::int32_t layout_offset;
  std::uint32_t rows;
  std::uint32_t columns;
  std::array<std::uint32_t, 4> acquisition_order;
  std::uint32_t samples;
  std::uint32_t events;
  std::uint32_t channels;
  std::uint32_t acquisitions;
  std::uint32_t ensembles;
  std::int32_t decode_mode;
  std::int32_t sampling_mode;
  float sampling_frequency;
  float sound_speed;
  std::array<std::uint32_t, 2> tiles;
  std::array<float, 2> pitch;
  float group_acquisition_time;
  float ensemble_interval;
  std::int32_t acquisition_kind;
  std::int32_t acquisition_offset;
  std::int32_t contrast_mode;
  std::uint32_t contrast_flags;
  std::int32_t contrast_offset;
  std::int32_t emissions_offset;
  std::int32_t time_offsets_offset;
  std::int32_t demodulation_frequencies_offset;
  std::int32_t transforms_offset;
  std::uint32_t string_count;
  std::int32_t strings_offset;
  std::int32_t extension_offset;
};
static_assert(sizeof(HeaderV4) == 176);

/// The contrast flag of traces that were combined before they were saved.
inline constexpr std::uint32_t already_combined = 1;

/// Axes are numbered 0 event, 1 channel, 2 "frame", 3 ensemble, and listed fastest first.
struct BlockLayout {
  std::array<std::uint32_t, 4> axes;
  std::uint32_t block_bytes;
  std::uint32_t block_traces;
};

/// Verasonics' buffers: each stack holds so many traces of one channel, then of the next.
struct StackLayout {
  std::array<std::uint32_t, 3> axes;
  std::uint32_t channel_bytes;
  std::uint32_t channels;
  std::uint32_t channel_traces;
  std::int32_t row_map_offset;
  std::int32_t column_map_offset;
  std::int32_t permutation_offset;
};

enum class EmissionKind : std::int32_t { sine, chirp };

struct Emission {
  EmissionKind kind;
  std::int32_t offset;
};

struct SineBlock {
  float cycles;
  float frequency;
};

struct ChirpBlock {
  float duration;
  float start_frequency;
  float end_frequency;
};

/// FORCES and HERCULES.
struct FocusBlock {
  float depth;
  float degrees;
  float offset;
  std::uint32_t orientation;
};

/// uFORCES and uHERCULES.
struct SparseBlock {
  FocusBlock focus;
  std::int32_t lines_offset;
};

struct TpwBlock {
  std::int32_t degrees_offset;
  std::int32_t orientations_offset;
};

struct VlsBlock {
  std::int32_t depths_offset;
  std::int32_t offsets_offset;
  std::int32_t orientations_offset;
};

/// In both of these, the events that transmit on the rows come first.
struct HexDopplerBlock {
  std::array<std::int32_t, 2> bins;
  std::array<std::int32_t, 2> bin_lines;
};

struct XDopplerBlock {
  std::array<std::int32_t, 2> angles;
  std::int32_t degrees_offset;
};

}  // namespace glbeam::io::bp
