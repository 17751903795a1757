#pragma once

#include <cstddef>

#include "core/io/write/pending_file.hpp"
#include "core/model/source.hpp"
#include "core/schemes/row_column.hpp"

namespace glbeam::io {

/// Writes `frame_count` frames of `source`, which `description` describes, as the ensembles of a version 2
/// `.bp` file with embedded, compressed data. Throws an InputError, before writing, for what the format
/// cannot hold.
void write_bp(PendingFile& file, const RowColumn& description, Source& source, std::size_t first_frame,
              std::size_t frame_count);

/// All that comes before `frame_count` uncompressed frames in such a file. Its size does not depend on the
/// count.
std::vector<std::byte> plain_bp_header(const RowColumn& description, std::size_t frame_count);

}  // namespace glbeam::io
