// Random access to a zlib stream. It is inflated in blocks, and the inflater's state is kept at the start of
// each, so going back costs one block. The real and imaginary halves of a MATLAB array can then be read in
// turn.
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <list>
#include <new>
#include <vector>

#include "core/io/container/bytes.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

constexpr std::size_t inflated_block_bytes = std::size_t{1} << 20;
constexpr std::size_t inflated_blocks_kept = 4;
constexpr std::size_t deflated_piece_bytes = std::size_t{1} << 15;
constexpr std::uint64_t deflate_best_ratio = 1032;

// zlib's state points back at its z_stream, which therefore cannot move.
struct Inflater {
  Inflater() {
    if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  }
  explicit Inflater(z_stream& from) {
    if (inflateCopy(&stream, &from) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream); }

  z_stream stream{};
};

class InflatedBytes : public Bytes {
 public:
  InflatedBytes(BytesPtr compressed, std::uint64_t offset, std::uint64_t count)
      : compressed_(std::move(compressed)), offset_(offset), count_(count) {
    compressed_->require(offset, count);
    starts_.emplace_back();
  }

  [[nodiscard]] std::uint64_t size() const override { return count_ * deflate_best_ratio; }

 private:
  struct Block {
    std::size_t index = 0;
    std::vector<std::byte> bytes;
  };

  void read_within(std::uint64_t offset, std::span<std::byte> out) override {
    while (!out.empty()) {
      const std::vector<std::byte>& bytes = block(offset / inflated_block_bytes);
      const std::size_t within = offset % inflated_block_bytes;
      if (within >= bytes.size()) fail("it ends early");
      const std::size_t count = std::min(out.size(), bytes.size() - within);
      std::memcpy(out.data(), &bytes[within], count);
      out = out.subspan(count);
      offset += count;
    }
  }

  const std::vector<std::byte>& block(std::size_t index) {
    const auto kept = std::ranges::find(recent_, index, &Block::index);
    if (kept != recent_.end()) {
      recent_.splice(recent_.begin(), recent_, kept);
      return kept->bytes;
    }
    while (starts_.size() <= index) {
      const std::size_t known = starts_.size();
      inflate_block(known - 1);
      if (starts_.size() == known) fail("it ends early");
    }
    recent_.push_front({index, inflate_block(index)});
    if (recent_.size() > inflated_blocks_kept) recent_.pop_back();
    return recent_.front().bytes;
  }

  std::vector<std::byte> inflate_block(std::size_t index) {
    Inflater inflater(starts_[index].stream);
    z_stream& stream = inflater.stream;
    std::vector<std::byte> input(deflated_piece_bytes);
    std::vector<std::byte> output(std::min<std::uint64_t>(inflated_block_bytes, size()));
    stream.next_out = reinterpret_cast<Bytef*>(output.data());
    stream.avail_out = output.size();
    int status = Z_OK;
    while (status == Z_OK && stream.avail_out > 0) {
      const std::size_t piece = std::min<std::uint64_t>(input.size(), count_ - stream.total_in);
      compressed_->read(offset_ + stream.total_in, std::span(input).first(piece));
      stream.next_in = reinterpret_cast<Bytef*>(input.data());
      stream.avail_in = piece;
      status = inflate(&stream, Z_NO_FLUSH);
    }
    if (status != Z_OK && status != Z_STREAM_END) fail(stream.msg != nullptr ? stream.msg : "it ends early");
    if (status == Z_OK && starts_.size() == index + 1) starts_.emplace_back(stream);
    output.resize(output.size() - stream.avail_out);
    output.shrink_to_fit();
    return output;
  }

  [[noreturn]] void fail(const char* cause) const {
    throw InputError("the compressed data at byte {} is damaged: {}", offset_, cause);
  }

  BytesPtr compressed_;
  std::uint64_t offset_;
  std::uint64_t count_;
  std::deque<Inflater> starts_;
  std::list<Block> recent_;
};

}  // namespace

BytesPtr inflated_bytes(BytesPtr compressed, std::uint64_t offset, std::uint64_t count) {
  return std::make_shared<InflatedBytes>(std::move(compressed), offset, count);
}

}  // namespace glbeam::io
