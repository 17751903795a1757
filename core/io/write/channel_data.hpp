#pragma once

#include <optional>

#include "core/io/write/pending_file.hpp"
#include "core/model/source.hpp"
#include "core/schemes/row_column.hpp"

namespace glbeam::io {

/// Raw frames to be written.
struct ChannelData {
  Source& source;
  std::optional<RowColumn>
      row_column;  ///< The same acquisition as its scanner describes it, if it has such a form.
  std::size_t first_frame = 0;
  std::size_t frames = 1;
};

/// UFF knows no codes, so the traces are stored decoded; nor lines, so rows and columns become points where
/// that gives the same image in the plane y = 0.
void write_uff_channel_data(PendingFile& file, const ChannelData& data);

}  // namespace glbeam::io
