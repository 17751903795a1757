// From the options and the description that a client of glbeam.h sends to the one model. Needs no GL.
#pragma once

#include "core/live/setup.hpp"

namespace glbeam::live {

/// So many that no scanner reaches the end.
inline constexpr std::size_t endless_frames = std::size_t{1} << 40;

/// Texts that each end with a zero.
std::vector<std::string> split_texts(std::string_view texts);

/// A client sends all that it has set each time, so that a new server needs nothing else.
class StreamChecker {
 public:
  /// Of the `texts` of a request. Both throw an InputError, and then change nothing.
  static Settings chosen_settings(std::string_view texts);
  /// The same pointer as last time if nothing has changed.
  std::shared_ptr<const Setup> check(std::string_view texts, const Budget& budget,
                                     const Surroundings& surroundings);

  /// What the client last sent and had accepted; null before that.
  [[nodiscard]] const std::shared_ptr<const Setup>& setup() const { return setup_; }

 private:
  std::string texts_;
  std::vector<std::string> description_;
  std::shared_ptr<const Setup> setup_;
};

}  // namespace glbeam::live
