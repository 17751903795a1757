#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/stages/front_end/frame_checker.hpp"

namespace glbeam {

/// Gathers the checks of frames, and puts their faults into words.
class FrameFaults {
 public:
  /// A frame may be checked again, as for each slab of its image. It is blank or faint only if all of them
  /// are.
  void add(const FrameCheck& check);
  void clear() { faults_.clear(); }
  [[nodiscard]] bool empty() const { return faults_.empty(); }

  /// A line for each kind of fault, which names its frames.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  std::map<std::size_t, unsigned> faults_;
};

}  // namespace glbeam
