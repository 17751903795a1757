#include "core/io/bp/writer.hpp"

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>

#include "core/io/bp/format.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

// What follows the header.
class BpBlocks {
 public:
  /// Gives the block's offset.
  template <class Record>
  std::int32_t add(const std::vector<Record>& records) {
    const std::int32_t offset = end();
    const auto bytes = std::as_bytes(std::span(records));
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    bytes_.resize((bytes_.size() + 3) / 4 * 4);
    return offset;
  }

  template <class Record>
  std::int32_t add_one(const Record& record) {
    return add(std::vector{record});
  }

  [[nodiscard]] std::int32_t end() const {
    return static_cast<std::int32_t>(sizeof(bp::HeaderV2) + bytes_.size());
  }
  [[nodiscard]] const std::vector<std::byte>& bytes() const { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

float to_float(double value) { return static_cast<float>(value); }

std::int32_t add_emission(BpBlocks& blocks, const Pulse& pulse) {
  if (pulse.center_frequency == 0) return bp::absent;
  if (const auto& chirp = pulse.chirp) {
    const bp::ChirpBlock block{to_float(chirp->duration), to_float(chirp->start_frequency),
                               to_float(chirp->end_frequency)};
    return blocks.add_one(bp::Emission{bp::EmissionKind::chirp, blocks.add_one(block)});
  }
  const double cycles = pulse.bandwidth ? 1.2 * pulse.center_frequency / *pulse.bandwidth : 2;
  const bp::SineBlock block{to_float(cycles), to_float(pulse.center_frequency)};
  return blocks.add_one(bp::Emission{bp::EmissionKind::sine, blocks.add_one(block)});
}

std::int32_t add_sequence(BpBlocks& blocks, const RowColumn& description, RowColumnScheme scheme) {
  std::vector<float> degrees;
  std::vector<float> depths;
  std::vector<float> offsets;
  std::vector<std::uint8_t> orientations;
  for (int index = 0; index < description.raw.events; ++index) {
    const RowColumnEvent& event = description.events.at(description.events.size() > 1 ? index : 0);
    degrees.push_back(std::isinf(event.depth) ? to_float(event.angle * 180 / pi) : 0);
    depths.push_back(to_float(event.depth));
    offsets.push_back(to_float(event.offset));
    orientations.push_back(static_cast<std::uint8_t>(event.orientation()));
  }
  const bp::FocusBlock focus{depths[0], degrees[0], offsets[0], orientations[0]};
  const std::vector<std::int16_t> lines(description.sparse_elements.begin(),
                                        description.sparse_elements.end());
  switch (scheme) {
    case RowColumnScheme::uforces:
    case RowColumnScheme::uhercules:
      return blocks.add_one(bp::SparseBlock{focus, blocks.add(lines)});
    case RowColumnScheme::tpw:
      if (!std::ranges::all_of(depths, [](float depth) { return std::isinf(depth); })) {
        throw InputError("a .bp file cannot hold a focus among tilted plane waves");
      }
      return blocks.add_one(bp::TpwBlock{blocks.add(degrees), blocks.add(orientations)});
    case RowColumnScheme::vls:
      if (!std::ranges::all_of(degrees, [](float angle) { return angle == 0; })) {
        throw InputError("a .bp file cannot hold a tilted plane wave among virtual line sources");
      }
      return blocks.add_one(bp::VlsBlock{blocks.add(depths), blocks.add(offsets), blocks.add(orientations)});
    case RowColumnScheme::hero_pa:
      return blocks.add_one(focus.orientation);
    default:
      return blocks.add_one(focus);
  }
}

bp::HeaderV2 header_for(const RowColumn& description, std::size_t ensembles, BpBlocks& blocks) {
  const RawLayout& raw = description.raw;
  if (description.readi_groups > 1) throw InputError("a .bp file cannot hold READI groups");
  if (description.scheme > RowColumnScheme::hero_pa || description.sides)
    throw InputError("Doppler schemes, and rows and columns on separate channels, cannot be written to .bp");
  if (raw.event_stride != static_cast<std::size_t>(raw.samples) * raw.firings_per_event() ||
      raw.frame_samples % raw.channel_stride != 0) {
    throw InputError("a .bp file holds the events of each channel back to back, and these frames do not");
  }
  // Flash has no block for its orientation; as one plane wave it keeps that.
  const auto scheme =
      description.scheme == RowColumnScheme::flash ? RowColumnScheme::tpw : description.scheme;
  const auto count = [](auto value) { return static_cast<std::uint32_t>(value); };
  const int number_kind = raw.kind == SampleKind::int16 ? 0 : raw.kind == SampleKind::float32 ? 2 : 4;
  const std::vector<std::int16_t> map(raw.channel_map.begin(), raw.channel_map.end());
  bp::HeaderV2 header{.signature = {bp::magic, 2, 0},
                      .dimensions = {count(raw.channel_stride), count(raw.frame_samples / raw.channel_stride),
                                     1, count(ensembles)},
                      .data_kind = number_kind + (raw.complex ? 1 : 0),
                      .compression = 1,
                      .decode_mode = description.code == Decode::hadamard ? 1 : 0,
                      .sampling_mode = description.quadrature_pairs ? 1 : 0,
                      .sampling_frequency = to_float(description.sampling_frequency),
                      .demodulation_frequency = to_float(description.demodulation_frequency),
                      .sound_speed = to_float(description.sound_speed),
                      .channel_mapping_offset = map.empty() ? bp::absent : blocks.add(map),
                      .counts = {count(raw.samples), count(raw.channels), count(raw.events)},
                      .pitch = {to_float(description.pitch[0]), to_float(description.pitch[1])},
                      .time_offset = to_float(description.time_offset),
                      .ensemble_interval = description.frame_rate ? to_float(1 / *description.frame_rate) : 0,
                      .acquisition_kind = static_cast<int>(scheme),
                      .acquisition_offset = add_sequence(blocks, description, scheme),
                      .contrast_mode = raw.contrast == Contrast::none   ? 0
                                       : raw.contrast == Contrast::a1s2 ? 1
                                                                        : 2,
                      .contrast_offset = bp::absent,
                      .emissions_offset = add_emission(blocks, description.pulse)};
  std::ranges::transform(std::span(glm::value_ptr(description.transform), 16), header.transform.begin(),
                         to_float);
  header.data_offset = blocks.end();
  return header;
}

}  // namespace

std::vector<std::byte> plain_bp_header(const RowColumn& description, std::size_t frame_count) {
  BpBlocks blocks;
  bp::HeaderV2 header = header_for(description, frame_count, blocks);
  header.compression = 0;
  std::vector<std::byte> bytes(sizeof header + blocks.bytes().size());
  std::memcpy(bytes.data(), &header, sizeof header);
  std::ranges::copy(blocks.bytes(), bytes.begin() + sizeof header);
  return bytes;
}

void write_bp(PendingFile& file, const RowColumn& description, Source& source, std::size_t first_frame,
              std::size_t frame_count) {
  if (frame_count == 0) throw InputError("a .bp file holds at least one frame");
  BpBlocks blocks;
  const bp::HeaderV2 header = header_for(description, frame_count, blocks);
  file.append(std::as_bytes(std::span(&header, 1)));
  file.append(blocks.bytes());

  std::vector<std::byte> frame(description.raw.frame_bytes());
  std::vector<std::byte> compressed(ZSTD_CStreamOutSize());
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setPledgedSrcSize(context.get(), frame.size() * frame_count);
  for (std::size_t index = 0; index < frame_count; ++index) {
    source.read(first_frame + index, frame);
    const bool last = index + 1 == frame_count;
    ZSTD_inBuffer in{frame.data(), frame.size(), 0};
    for (bool done = false; !done;) {
      ZSTD_outBuffer out{compressed.data(), compressed.size(), 0};
      const std::size_t left =
          ZSTD_compressStream2(context.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
      if (ZSTD_isError(left) != 0) throw std::runtime_error(ZSTD_getErrorName(left));
      file.append(std::span(compressed).first(out.pos));
      done = last ? left == 0 : in.pos == in.size;
    }
  }
}

}  // namespace glbeam::io
