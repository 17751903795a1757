// What `glbeam capture` and the window's export both run, so that one reproduces the other byte for byte.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/io/write/image_writer.hpp"
#include "core/pipeline/time_plots.hpp"
#include "core/settings/settings.hpp"

namespace glbeam {

struct CaptureRequest {
  std::shared_ptr<Source> source;  ///< From `open_source`, which protects its files from being replaced.
  bool demo = false;               ///< A demo gives one frame unless the settings select more.
  Settings settings;
  /// The extensions pick the formats. Several pictures are numbered: NAME_0000.png and so on.
  std::vector<std::filesystem::path> outputs;
  std::optional<std::filesystem::path> targets;        ///< The table of the brightest maxima, as CSV.
  std::optional<std::filesystem::path> save_settings;  ///< With the automatic choices written in.
  std::optional<std::filesystem::path> tracks;         ///< Every point of a localization, as CSV.
  std::optional<std::filesystem::path> times;          ///< Of the images, as CSV.
  /// Each with its files. They need a source, and beamform it anew.
  std::vector<std::pair<TimeRequest, std::vector<std::filesystem::path>>> time_plots;
  /// Sees each image that a data output gets, or would get.
  std::function<void(std::size_t index, const io::ImageSeries&, const Image&)> inspect;
};

struct CaptureResult {
  std::vector<std::filesystem::path> written;  ///< Empty if cancelled.
  Report report;
};

/// Runs on the current GL context. If it throws or `progress` cancels it, no file is left.
CaptureResult capture(Pipeline& pipeline, const CaptureRequest& request, const Progress& progress = {});

/// Images that need not come from a pipeline.
struct ImageSupply {
  ImageShape shape;
  std::size_t count = 0;
  /// Gives the sink the first so many, in order; false if cancelled.
  std::function<bool(std::size_t count, const Pipeline::ImageSink&)> hand_over;
  /// Those that they are made with.
  std::function<Settings()> settings;
  std::optional<std::size_t> transmits;  ///< How many in a row belong to one frame, with `per_transmit`.
  std::optional<Grid> crop;              ///< For pictures, from `cropping_sector`.
  ImageTimes times;
};

/// Writes them all to the request's files, as `capture` would; false if cancelled. It needs no source.
bool save_images(gl::Programs& programs, const DeviceLimits& limits, const CaptureRequest& request,
                 const ImageSupply& images);

}  // namespace glbeam
