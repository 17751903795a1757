// Random access to a deflated stream. It is inflated in blocks, and the inflater's state is kept at the start
// of some, so going back costs little. The real and imaginary halves of a MATLAB array can then be read in
// turn.
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <new>
#include <vector>

#include "core/io/container/checksummed_bytes.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

constexpr std::size_t inflated_block_bytes = std::size_t{1} << 20;
constexpr std::size_t inflated_blocks_kept = 4;
constexpr std::size_t inflater_states_kept = 1024;  // of 40 kB each
constexpr std::size_t deflated_piece_bytes = std::size_t{1} << 15;
constexpr std::uint64_t deflate_best_ratio = 1032;

struct DeflatedStream {
  BytesPtr compressed;
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
  std::optional<ZipContents> zip;

  [[nodiscard]] std::uint64_t size() const {
    return zip ? std::min(zip->size, count * deflate_best_ratio) : count * deflate_best_ratio;
  }

  [[noreturn]] void fail(const char* cause) const {
    throw InputError("the compressed data at byte {} is damaged: {}", offset, cause);
  }
};

// zlib's state points back at its z_stream, which therefore cannot move.
class Inflater {
 public:
  explicit Inflater(DeflatedStream from) : from_(std::move(from)) {
    if (inflateInit2(&stream_, from_.zip ? -MAX_WBITS : MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater& other) : from_(other.from_), crc_(other.crc_), ended_(other.ended_) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): zlib only reads it
    if (inflateCopy(&stream_, const_cast<z_stream*>(&other.stream_)) != Z_OK) throw std::bad_alloc();
  }
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  /// Whether the checksum has been reached, and was right.
  [[nodiscard]] bool ended() const { return ended_; }

  std::vector<std::byte> next_block() {
    if (ended_) from_.fail("it ends early");
    std::vector<std::byte> input(std::min<std::uint64_t>(deflated_piece_bytes, from_.count));
    // With a byte to spare, a short stream is inflated to its end.
    std::vector<std::byte> output(std::min<std::uint64_t>(inflated_block_bytes, from_.size() + 1));
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = output.size();
    int status = Z_OK;
    while (status == Z_OK && stream_.avail_out > 0) {
      const std::size_t piece = std::min<std::uint64_t>(input.size(), from_.count - stream_.total_in);
      from_.compressed->read(from_.offset + stream_.total_in, std::span(input).first(piece));
      stream_.next_in = reinterpret_cast<Bytef*>(input.data());
      stream_.avail_in = piece;
      status = inflate(&stream_, Z_NO_FLUSH);
    }
    if (status != Z_OK && status != Z_STREAM_END)
      from_.fail(stream_.msg != nullptr ? stream_.msg : "it ends early");
    output.erase(output.end() - stream_.avail_out, output.end());
    output.shrink_to_fit();
    ended_ = status == Z_STREAM_END;
    if (from_.zip) check_against(*from_.zip, output);
    return output;
  }

 private:
  // zlib checks its own format's sum, but not a ZIP archive's.
  void check_against(const ZipContents& stated, std::span<const std::byte> block) {
    crc_ = continued_crc(crc_, block);
    if (ended_ ? stream_.total_out != stated.size : stream_.total_out > stated.size)
      from_.fail("its length is wrong");
    if (ended_ && crc_ != stated.crc) from_.fail("its checksum is wrong");
  }

  DeflatedStream from_;
  z_stream stream_{};
  std::uint32_t crc_ = 0;
  bool ended_ = false;
};

class InflatedBytes : public ChecksummedBytes {
 public:
  explicit InflatedBytes(const DeflatedStream& from)
      : ChecksummedBytes(from.compressed->file_name()), from_(from) {
    from.compressed->require(from.offset, from.count);
    starts_.emplace(0, from);
  }

  [[nodiscard]] std::uint64_t size() const override { return from_.size(); }

 private:
  struct Block {
    std::size_t index = 0;
    std::vector<std::byte> bytes;
    Inflater after;
  };

  void read_within(std::uint64_t offset, std::span<std::byte> out) override {
    while (!out.empty()) {
      const std::vector<std::byte>& bytes = block(offset / inflated_block_bytes);
      const std::size_t within = offset % inflated_block_bytes;
      if (within >= bytes.size()) from_.fail("it ends early");
      const std::size_t count = std::min(out.size(), bytes.size() - within);
      std::memcpy(out.data(), &bytes[within], count);
      out = out.subspan(count);
      offset += count;
    }
  }

  Step check_of_rest() override {
    return [inflater = starts_.rbegin()->second]() mutable {
      inflater.next_block();
      return inflater.ended();
    };
  }

  const std::vector<std::byte>& block(std::size_t index) {
    const auto kept = std::ranges::find(recent_, index, &Block::index);
    if (kept != recent_.end()) {
      recent_.splice(recent_.begin(), recent_, kept);
      return kept->bytes;
    }
    auto [next, inflater] = nearest_start(index);
    std::vector<std::byte> bytes;
    while (next <= index) {
      bytes = inflater.next_block();
      remember_start(++next, inflater);
    }
    recent_.push_front({index, std::move(bytes), inflater});
    if (recent_.size() > inflated_blocks_kept) recent_.pop_back();
    return recent_.front().bytes;
  }

  // The last block up to `index` that can be inflated at once, and the inflater for it.
  [[nodiscard]] std::pair<std::size_t, Inflater> nearest_start(std::size_t index) const {
    const auto start = std::prev(starts_.upper_bound(index));
    std::pair<std::size_t, const Inflater*> nearest{start->first, &start->second};
    for (const Block& kept : recent_) {
      if (kept.index >= nearest.first && kept.index < index) nearest = {kept.index + 1, &kept.after};
    }
    return {nearest.first, *nearest.second};
  }

  void remember_start(std::size_t index, const Inflater& inflater) {
    if (inflater.ended()) return set_verified();
    if (index % spacing_ == 0) starts_.try_emplace(index, inflater);
    if (starts_.size() <= inflater_states_kept) return;
    spacing_ *= 2;
    std::erase_if(starts_, [&](const auto& start) { return start.first % spacing_ != 0; });
  }

  DeflatedStream from_;
  std::map<std::size_t, Inflater> starts_;  ///< By block.
  std::size_t spacing_ = 1;
  std::list<Block> recent_;
};

}  // namespace

std::uint32_t continued_crc(std::uint32_t crc, std::span<const std::byte> bytes) {
  return bytes.empty() ? crc : crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

BytesPtr inflated_bytes(BytesPtr compressed, std::uint64_t offset, std::uint64_t count,
                        std::optional<ZipContents> zip) {
  return std::make_shared<InflatedBytes>(DeflatedStream{std::move(compressed), offset, count, zip});
}

}  // namespace glbeam::io
