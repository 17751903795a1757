#include "core/io/bp/zstd_bytes.hpp"

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/io/container/checksummed_bytes.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

class ZstdBytes : public ChecksummedBytes {
 public:
  ZstdBytes(BytesPtr compressed, std::uint64_t offset, std::uint64_t count, std::uint64_t size)
      : ChecksummedBytes(compressed->file_name()),
        compressed_(std::move(compressed)),
        begin_(offset),
        end_(offset + count),
        size_(size) {
    compressed_->require(offset, count);
    const std::string header = compressed_->peek(offset, std::min<std::uint64_t>(count, longest_header));
    const std::uint64_t stated = ZSTD_getFrameContentSize(header.data(), header.size());
    if (stated == ZSTD_CONTENTSIZE_ERROR)
      throw InputError("truncated or damaged: the data is not a zstd stream");
    if (stated != ZSTD_CONTENTSIZE_UNKNOWN && stated != size) {
      throw InputError("the dimensions call for {} bytes of data, but the zstd stream holds {}", size,
                       stated);
    }
    if (size / best_ratio > count)
      throw InputError("truncated: {} bytes of zstd cannot hold {} bytes", count, size);
    if ((header.at(4) & has_checksum_bit) == 0) set_verified();
    rewind();
  }

  [[nodiscard]] std::uint64_t size() const override { return size_; }

 private:
  static constexpr std::uint64_t longest_header = 18;
  static constexpr std::uint64_t best_ratio = ZSTD_BLOCKSIZE_MAX / 4;
  static constexpr int has_checksum_bit = 4;
  static constexpr std::uint64_t checked_piece = 16 << 20;

  // zstd's state cannot be copied, so this starts again.
  Step check_of_rest() override {
    return [again = std::make_shared<ZstdBytes>(compressed_, begin_, end_ - begin_, size_)] {
      again->peek(std::min(again->position_ + checked_piece, again->size_ - 1), 1);
      return again->verified();
    };
  }

  // zstd reads what it has written, so it is not given `out`, which may be GPU memory.
  void read_within(std::uint64_t offset, std::span<std::byte> out) override {
    if (offset < position_) rewind();
    const std::uint64_t stop = offset + out.size();
    while (position_ < stop) {
      const bool wanted = position_ >= offset;
      const std::size_t count =
          decompress(std::min<std::uint64_t>(output_.size(), (wanted ? stop : offset) - position_));
      if (wanted) std::memcpy(out.data() + (position_ - offset), output_.data(), count);
      position_ += count;
    }
    // Running to the stream's end checks its checksum.
    while (position_ == size_ && !finished_) {
      if (decompress(1) > 0)
        fail(fmt::format("it holds more than the {} bytes that the dimensions call for", size_));
    }
    if (position_ == size_) set_verified();
  }

  std::size_t decompress(std::size_t most) {
    if (pending_.pos == pending_.size) {
      input_ = compressed_->peek(next_, std::min<std::uint64_t>(ZSTD_DStreamInSize(), end_ - next_));
      next_ += input_.size();
      pending_ = {input_.data(), input_.size(), 0};
    }
    ZSTD_outBuffer out{output_.data(), most, 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &out, &pending_);
    if (ZSTD_isError(result) != 0) fail(ZSTD_getErrorName(result));
    finished_ = result == 0;
    if (out.pos == 0 && pending_.size == 0)
      fail(fmt::format("it ends after {} of {} bytes", position_, size_));
    return out.pos;
  }

  void rewind() {
    ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
    next_ = begin_;
    pending_ = {};
    position_ = 0;
    finished_ = false;
  }

  [[noreturn]] void fail(const std::string& cause) {
    rewind();
    throw InputError("the zstd stream is truncated or damaged: {}", cause);
  }

  BytesPtr compressed_;
  std::uint64_t begin_;
  std::uint64_t end_;
  std::uint64_t size_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string input_;
  std::vector<std::byte> output_ = std::vector<std::byte>(ZSTD_DStreamOutSize());
  ZSTD_inBuffer pending_{};
  std::uint64_t next_ = 0;      ///< In the compressed bytes.
  std::uint64_t position_ = 0;  ///< In the decompressed bytes.
  bool finished_ = false;
};

}  // namespace

BytesPtr zstd_bytes(BytesPtr compressed, std::uint64_t offset, std::uint64_t count, std::uint64_t size) {
  return std::make_shared<ZstdBytes>(std::move(compressed), offset, count, size);
}

}  // namespace glbeam::io
