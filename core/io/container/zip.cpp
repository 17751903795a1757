#include "core/io/container/zip.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/io/container/checksummed_bytes.hpp"
#include "core/io/container/limits.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

constexpr std::string_view zip_header_mark = "PK\3\4";
constexpr std::string_view zip_entry_mark = "PK\1\2";
constexpr std::string_view zip_end_mark = "PK\5\6";
constexpr std::string_view zip64_end_mark = "PK\6\6";
constexpr std::string_view zip64_locator_mark = "PK\6\7";
constexpr std::size_t zip_header_bytes = 30;
constexpr std::size_t zip_entry_bytes = 46;
constexpr std::size_t zip_end_bytes = 22;
constexpr std::size_t zip64_end_bytes = 56;
constexpr std::size_t zip64_locator_bytes = 20;
constexpr std::size_t zip_longest_comment = 65535;
constexpr std::uint64_t zip64_escape = 0xffffffff;
constexpr unsigned zip_stored = 0;
constexpr unsigned zip_deflated = 8;
constexpr std::size_t zip_piece_bytes = std::size_t{1} << 18;

std::uint64_t zip_field(std::string_view record, std::size_t at, std::size_t size) {
  if (at + size > record.size()) throw InputError("the ZIP directory is damaged: a record is too short");
  std::uint64_t value = 0;
  while (size-- > 0) value = value << 8U | static_cast<unsigned char>(record[at + size]);
  return value;
}

std::string zip_record(Bytes& archive, std::uint64_t offset, std::size_t size, std::string_view mark) {
  archive.require(offset, size);
  std::string record = archive.peek(offset, size);
  if (!record.starts_with(mark)) throw InputError("the ZIP archive is damaged at byte {}", offset);
  return record;
}

struct ZipDirectory {
  std::uint64_t entries = 0;
  std::uint64_t offset = 0;
};

ZipDirectory zip_directory(Bytes& archive) {
  const std::size_t searched = std::min<std::uint64_t>(archive.size(), zip_end_bytes + zip_longest_comment);
  const std::string tail = archive.peek(archive.size() - searched, searched);
  const std::size_t found = tail.rfind(zip_end_mark, searched - std::min(searched, zip_end_bytes));
  if (found == std::string::npos) throw InputError("truncated: the ZIP archive has no directory at its end");
  const std::uint64_t end = archive.size() - searched + found;
  const std::string locator = archive.peek(end - zip64_locator_bytes, zip64_locator_bytes);
  if (!locator.starts_with(zip64_locator_mark))
    return {zip_field(tail, found + 10, 2), zip_field(tail, found + 16, 4)};
  const std::string record = zip_record(archive, zip_field(locator, 8, 8), zip64_end_bytes, zip64_end_mark);
  return {zip_field(record, 32, 8), zip_field(record, 48, 8)};
}

// Values that do not fit 32 bits follow each other in the extra field of type 1.
void read_zip64_values(std::string_view extra, ZipMember& member) {
  for (std::size_t at = 0; at + 4 <= extra.size(); at += 4 + zip_field(extra, at + 2, 2)) {
    if (zip_field(extra, at, 2) != 1) continue;
    std::size_t next = at + 4;
    for (std::uint64_t* value : {&member.contents.size, &member.stored_size, &member.header}) {
      if (*value == zip64_escape) *value = zip_field(extra, std::exchange(next, next + 8), 8);
    }
  }
}

// How far a member that is not compressed has been summed.
struct StoredSum {
  BytesPtr archive;
  std::uint64_t start = 0;
  ZipContents stated;
  std::uint64_t count = 0;
  std::uint32_t crc = 0;

  [[nodiscard]] bool ended() const { return count == stated.size; }

  std::vector<std::byte> next_piece() {
    std::vector<std::byte> piece(std::min<std::uint64_t>(zip_piece_bytes, stated.size - count));
    archive->read(start + count, piece);
    const std::uint32_t sum = continued_crc(crc, piece);
    if (count + piece.size() == stated.size && sum != stated.crc)
      throw InputError("the data at byte {} is damaged: its checksum is wrong", start);
    count += piece.size();
    crc = sum;
    return piece;
  }
};

class StoredMemberBytes : public ChecksummedBytes {
 public:
  StoredMemberBytes(const BytesPtr& archive, std::uint64_t start, const ZipContents& stated)
      : ChecksummedBytes(archive->file_name()), sum_{archive, start, stated} {
    archive->require(start, stated.size);
  }

  [[nodiscard]] std::uint64_t size() const override { return sum_.stated.size; }

 private:
  // Reading in order sums the bytes on the way, so that they need not be read again.
  void read_within(std::uint64_t offset, std::span<std::byte> out) override {
    while (!out.empty()) {
      const std::uint64_t from = sum_.count;
      std::size_t count = offset < from ? std::min<std::uint64_t>(out.size(), from - offset) : out.size();
      if (offset == from) {
        const std::vector<std::byte> piece = sum_.next_piece();
        if (sum_.ended()) set_verified();
        count = std::min(count, piece.size());
        std::memcpy(out.data(), piece.data(), count);
      } else {
        sum_.archive->read(sum_.start + offset, out.first(count));
      }
      out = out.subspan(count);
      offset += count;
    }
  }

  Step check_of_rest() override {
    return [sum = sum_]() mutable {
      sum.next_piece();
      return sum.ended();
    };
  }

  StoredSum sum_;
};

}  // namespace

std::string first_zip_name(Bytes& archive) {
  const std::string header = archive.peek(0, zip_header_bytes);
  if (header.size() < zip_header_bytes || !header.starts_with(zip_header_mark)) return {};
  return archive.peek(zip_header_bytes, zip_field(header, 26, 2));
}

std::map<std::string, ZipMember> zip_members(Bytes& archive) {
  auto [entries, offset] = zip_directory(archive);
  if (entries > limits::children)
    throw InputError("the ZIP archive has {} members; the limit is {}", entries, limits::children);
  std::map<std::string, ZipMember> members;
  for (; entries > 0; --entries) {
    const std::string entry = zip_record(archive, offset, zip_entry_bytes, zip_entry_mark);
    ZipMember member{
        .header = zip_field(entry, 42, 4),
        .stored_size = zip_field(entry, 20, 4),
        .contents = {zip_field(entry, 24, 4), static_cast<std::uint32_t>(zip_field(entry, 16, 4))},
        .method = static_cast<unsigned>(zip_field(entry, 10, 2)),
        .encrypted = (zip_field(entry, 8, 2) & 1U) != 0};
    const std::size_t name_bytes = zip_field(entry, 28, 2);
    const std::size_t extra_bytes = zip_field(entry, 30, 2);
    offset += zip_entry_bytes;
    read_zip64_values(archive.peek(offset + name_bytes, extra_bytes), member);
    members[archive.peek(offset, name_bytes)] = member;
    offset += name_bytes + extra_bytes + zip_field(entry, 32, 2);
  }
  return members;
}

BytesPtr zip_member_bytes(const BytesPtr& archive, const ZipMember& member) {
  if (member.encrypted) throw InputError("it is encrypted");
  const std::string header = zip_record(*archive, member.header, zip_header_bytes, zip_header_mark);
  const std::uint64_t start =
      member.header + zip_header_bytes + zip_field(header, 26, 2) + zip_field(header, 28, 2);
  if (member.method == zip_deflated)
    return inflated_bytes(archive, start, member.stored_size, member.contents);
  if (member.method != zip_stored) {
    throw InputError("it is compressed by ZIP method {}; save it with numpy.savez or numpy.savez_compressed",
                     member.method);
  }
  return std::make_shared<StoredMemberBytes>(archive, start, member.contents);
}

}  // namespace glbeam::io
