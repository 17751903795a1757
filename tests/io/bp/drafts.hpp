#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>

namespace glbeam::test {

// A file's bytes, written by their documented positions and not through the reader's own records.
struct Draft {
  template <class... Values>
  Draft& put(std::size_t offset, Values... values) {
    const auto one = [&](auto value) {
      bytes.resize(std::max(bytes.size(), offset + sizeof value));
      std::memcpy(&bytes[offset], &value, sizeof value);
      offset += sizeof value;
    };
    (one(values), ...);
    return *this;
  }

  Draft& identity_at(std::size_t offset) {
    for (std::size_t entry = 0; entry < 16; ++entry) put(offset + 4 * entry, entry % 5 == 0 ? 1.0F : 0.0F);
    return *this;
  }

  // Every int16 of stored frame k is `first` + k.
  Draft& frames_at(std::size_t offset, int frames, int first = 0) {
    for (int index = 0; index < frames * frame_samples; ++index) {
      put(offset + 2UL * index, static_cast<std::int16_t>(first + index / frame_samples));
    }
    return *this;
  }

  static constexpr int frame_samples = 2 * 200;  // two channels
  std::string bytes;
};

inline constexpr std::uint64_t bp_magic = 0x5042504D455AFECA;

// FORCES with two events of 32 samples, as 2 acquisitions in 3 ensembles of plain data.
inline Draft version_2_draft() {
  Draft draft;
  draft.put(0, bp_magic, 2, 0, 200, 2, 2, 3, 0, 400, 0, 1, 0, 20e6F, 5e6F, 1500.0F, -1, 32, 2, 2)
      .identity_at(80);
  draft.put(144, 3e-4F, 2e-4F, 1e-6F, 0.01F, 0.04F, 0, 200, 0, -1, 184);
  draft.put(184, 0, 192, 8.0F, 5e6F);
  draft.put(200, 0.02F, 0.0F, 0.0F, 0x12, 0.02F, 0.0F, 1e-3F, 0x12);
  return draft.frames_at(400, 6);
}

// The same as VLS, with parameters that differ between the acquisitions.
inline Draft version_3_draft() {
  Draft draft;
  draft.put(0, bp_magic, 3, 0, 200, 2, 2, 3, std::uint64_t{4800}, 400, 0, 0, -1, 0, 0, 20e6F, 1500.0F, -1, 32,
            2, 2);
  draft.put(88, 1, 1, 3e-4F, 2e-4F, 0.0F, 0.0F, 3, 200, 0, 0, -1, 160, 288, 296, 304, 0, -1, -1);
  draft.put(160, 0, 176, 1, 184, 2.0F, 5e6F, 1e-6F, 3e6F, 5e6F);
  draft.put(200, 224, 232, 256, 240, 248, 256);
  draft.put(224, -0.01F, -0.01F, 0.0F, 0.0F, -0.02F, -0.02F, 3e-3F, -1e-3F, 0x2112);
  draft.put(288, 1e-6F, 2e-6F, 5e6F, 4e6F).identity_at(304);
  return draft.frames_at(400, 6).put(5200, 0);
}

// HEXDoppler with one bin in each half.
inline Draft hexdoppler_draft() { return version_2_draft().put(164, 12).put(200, 1, 1, 2, 2); }

// VLS as in version 3, with 2 channels, 2 events and 100 samples, in the block layout at byte 368.
inline Draft version_4_draft() {
  Draft draft;
  draft.put(0, bp_magic, 4, 0, std::uint64_t{4800}, 404, 0, 0, 0, 368, 0, 0, 0, 1, 2, 3, 100, 2, 2, 2, 3);
  draft.put(88, 0, 0, 20e6F, 1500.0F, 1, 1, 3e-4F, 2e-4F, 0.0F, 0.0F, 3, 200, 0, 0, -1, 176, 288, 296, 304, 0,
            -1, 0);
  draft.put(176, 0, 192, 1, 260, 2.0F, 5e6F).put(260, 1e-6F, 3e6F, 5e6F);
  draft.put(200, 224, 232, 256, 240, 248, 256);
  draft.put(224, -0.01F, -0.01F, 0.0F, 0.0F, -0.02F, -0.02F, 3e-3F, -1e-3F, 0x2112);
  draft.put(288, 1e-6F, 2e-6F, 5e6F, 4e6F).identity_at(304).put(368, 0, 1, 2, 3, 0, 0);
  return draft.frames_at(404, 6);
}

// The same as stacks of 3 traces, with a map for the rows (at byte 164) and a permutation (at 272).
inline Draft stack_draft() {
  return version_4_draft()
      .put(36, 1)
      .put(368, 0, 2, 3, 600, 2, 3, 164, -1, 272)
      .put(164, 1)
      .put(272, 2, 0, 3, 1);
}

}  // namespace glbeam::test
