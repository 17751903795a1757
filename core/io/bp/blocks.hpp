// The blocks that the headers of versions 2 to 4 point to.
#pragma once

#include <string_view>
#include <vector>

#include "core/io/bp/format.hpp"
#include "core/io/bp/parameters.hpp"

namespace glbeam::io::bp {

/// Throws an InputError that names the block unless it is present and within the file.
void require_block(const Bytes& file, std::int32_t offset, std::uint64_t bytes, std::string_view name);

template <class Record>
std::vector<Record> read_records(Bytes& file, std::int32_t offset, std::size_t count, std::string_view name) {
  require_block(file, offset, count * sizeof(Record), name);
  std::vector<Record> records(count);
  file.read(offset, std::as_writable_bytes(std::span(records)));
  return records;
}

/// One of an array of records.
template <class Record>
Record read_record(Bytes& file, std::int32_t offset, std::size_t index, std::string_view name) {
  require_block(file, offset, (index + 1) * sizeof(Record), name);
  Record record{};
  file.read(offset + index * sizeof(Record), std::as_writable_bytes(std::span(&record, 1)));
  return record;
}

struct Emitted {
  Pulse pulse;
  double duration = 0;
};

Emitted read_emission(Bytes& file, std::int32_t offset, std::size_t index);

/// Fills in the events and sparse elements of `parameters`, whose scheme and layout are known. Version 2 has
/// one block for all acquisitions of the schemes that have no focus block; all versions have of the Doppler
/// schemes.
void read_sequence(Bytes& file, std::int32_t offset, std::size_t acquisition, int version,
                   Parameters& parameters);

}  // namespace glbeam::io::bp
