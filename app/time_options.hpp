#pragma once

#include <filesystem>

#include "core/pipeline/time_plots.hpp"

namespace glbeam::app {

/// The options of `capture` for plots over time, as they were typed.
struct TimeOptions {
  using Files = std::vector<std::filesystem::path>;

  /// Throws an InputError for an option that is wrong, missing or of no use.
  [[nodiscard]] std::vector<std::pair<TimeRequest, Files>> requests() const;

  Files spectrum;
  Files m_mode;
  Files time_course;
  std::optional<std::string> region;
  std::optional<std::string> line;
  std::optional<std::string> angle;
  std::optional<std::string> frames;
};

}  // namespace glbeam::app
