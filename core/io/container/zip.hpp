// ZIP archives, as far as NumPy writes them: members that are stored or deflated, of any size.
#pragma once

#include <map>
#include <string>

#include "core/io/container/bytes.hpp"

namespace glbeam::io {

struct ZipMember {
  std::uint64_t header = 0;  ///< Where its own header is.
  std::uint64_t stored_size = 0;
  ZipContents contents;
  unsigned method = 0;
  bool encrypted = false;
};

/// The name of the first member; empty unless this is a ZIP archive.
std::string first_zip_name(Bytes& archive);

/// The members by name, from the directory at the archive's end.
std::map<std::string, ZipMember> zip_members(Bytes& archive);

BytesPtr zip_member_bytes(const BytesPtr& archive, const ZipMember& member);

}  // namespace glbeam::io
