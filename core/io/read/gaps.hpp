// Frames whose samples are not all in the file.
#pragma once

#include <string>
#include <vector>

namespace glbeam::io {

class Samples;

struct FrameGaps {
  /// Successive frames that lack samples for one reason, as `Array::gap` gives it.
  struct Run {
    std::size_t first = 0;
    std::size_t end = 0;
    std::string cause;
  };

  std::string array_name;
  std::vector<Run> runs;
  bool more = false;  ///< There were so many that the later frames were not looked at.

  /// One for each cause, with its frames.
  [[nodiscard]] std::vector<std::string> warnings() const;
};

FrameGaps find_gaps(const Samples& samples);

}  // namespace glbeam::io
