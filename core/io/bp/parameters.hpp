#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/io/bp/trace_places.hpp"
#include "core/io/container/bytes.hpp"
#include "core/schemes/row_column.hpp"

namespace glbeam::io::bp {

/// One acquisition of a file, and how the data of all of them is stored.
struct Parameters {
  RowColumn description;
  std::size_t acquisitions = 1;
  std::size_t ensembles = 1;
  bool compressed = true;
  std::optional<std::uint64_t> data_offset;  ///< Nothing for side files.
  std::optional<std::uint64_t> data_bytes;   ///< As stored, if stated.
  /// Without these, the data is whole frames: the acquisitions of one ensemble, then of the next.
  std::optional<TracePlaces> places;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

Parameters read_parameters(Bytes& file, std::size_t acquisition);

}  // namespace glbeam::io::bp
