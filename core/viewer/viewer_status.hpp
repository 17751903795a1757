#pragma once

#include <chrono>
#include <deque>
#include <string>

#include "core/graph/stage.hpp"
#include "core/viewer/source_loader.hpp"
#include "core/viewer/views.hpp"

namespace glbeam {

/// What the viewer has done so far.
struct ViewerStatus {
  SourceSpec spec;
  std::shared_ptr<const Source> source;  ///< Null until one is open.
  std::size_t sources_opened = 0;        ///< By `Viewer::open`.
  Settings resolved;  ///< The latest that suited the source, with automatic choices filled in.
  int transmits_available = 0;
  std::shared_ptr<const Settings> client_choices;  ///< Of the live stream that was last shown, if any.

  std::size_t image_count = 0;
  std::size_t index = 0;  ///< Of the latest image.
  std::size_t images_done = 0;
  std::vector<ViewPicture> views;
  bool volume = false;         ///< Whether any image but the frozen one is a volume.
  bool tagged_images = false;  ///< Whether a scanner has sent any.
  bool frozen_image = false;

  std::string activity;  ///< Such as "Opening a.bp"; empty unless something slow is under way.
  std::chrono::steady_clock::time_point activity_from;  ///< Until then it is too short to be worth showing.
  std::optional<double> progress;
  bool in_job = false;

  std::string open_error;                       ///< Why the latest `open` left the source as it was.
  std::shared_ptr<const LoadedSource> unknown;  ///< The latest `open` of a file that needs a description.
  std::string error;                            ///< Why the views do not show the present settings.
  std::string shader_error;                     ///< Why the last good shaders are still running.

  std::vector<std::string> shader_hints;
  Report report;  ///< Of the images that were shown with the present settings.

  std::vector<PassTime> passes;      ///< Averaged over recent images.
  std::deque<double> image_seconds;  ///< What each recent image took, reading included; oldest first.
  double images_per_second = 0;      ///< How fast they really follow each other.
};

}  // namespace glbeam
