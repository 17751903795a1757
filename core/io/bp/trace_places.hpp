// The layouts of version 4, which scatter the traces of a frame over the data.
#pragma once

#include <functional>
#include <vector>

#include "core/io/bp/format.hpp"
#include "core/io/container/bytes.hpp"
#include "core/model/raw_layout.hpp"

namespace glbeam::io::bp {

struct Parameters;

/// Where the traces of one acquisition lie.
struct TracePlaces {
  std::uint64_t bytes = 0;       ///< Of the data of all acquisitions.
  double room = 1;               ///< How many times the traces would fit in them and their padding.
  bool mixes_ensembles = false;  ///< Whether an ensemble begins before the one before it has ended.
  std::function<std::uint64_t(std::uint64_t ensemble, std::uint64_t channel, std::uint64_t event)> start;
};

/// `parameters` has a valid raw layout and its events, and may be given a warning.
TracePlaces read_places(Bytes& file, const HeaderV4& header, std::size_t acquisition, Parameters& parameters);

/// Bytes to copy from the data to frames.
struct Run {
  std::uint64_t from = 0;
  std::size_t to = 0;
  std::size_t bytes = 0;
};

/// What fills `count` successive frames of layout `raw`, in the order of the data.
std::vector<Run> trace_runs(const TracePlaces& places, const RawLayout& raw, std::size_t first_ensemble,
                            std::size_t count);

}  // namespace glbeam::io::bp
