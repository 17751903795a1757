#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/io/container/bytes.hpp"
#include "core/model/row_column.hpp"

namespace glbeam::io::bp {

/// One acquisition of a file, and how the data of all of them is stored: ensemble by ensemble.
struct Parameters {
  RowColumn description;
  std::size_t acquisitions = 1;
  std::size_t ensembles = 1;
  bool compressed = true;
  std::optional<std::uint64_t> data_offset;  ///< Nothing for side files.
  std::optional<std::uint64_t> data_bytes;   ///< As stored, if stated.
  std::vector<std::string> notes;
};

Parameters read_parameters(Bytes& file, std::size_t acquisition);

}  // namespace glbeam::io::bp
