#pragma once

#include "core/io/container/bytes.hpp"

namespace glbeam::io {

/// The zstd stream that takes `count` bytes at `offset`, and must hold `size` bytes. Reading forwards takes
/// linear time; reading backwards starts again.
BytesPtr zstd_bytes(BytesPtr compressed, std::uint64_t offset, std::uint64_t count, std::uint64_t size);

}  // namespace glbeam::io
