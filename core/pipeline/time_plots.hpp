// What is measured through all the frames that the settings select. `capture`, the window and Python share
// this.
#pragma once

#include <variant>

#include "core/io/write/pending_file.hpp"
#include "core/model/time_plot.hpp"
#include "core/pipeline/pipeline.hpp"

namespace glbeam {

/// Spectral Doppler.
struct SpectrumRequest {
  Region gate;
  double angle = 0;  ///< Between the beam and the flow, in radians.
  int frames = 64;   ///< In each transform; fewer if there are no more.
  bool operator==(const SpectrumRequest&) const = default;
};

/// The images along a line.
struct MModeRequest {
  Vec3 from{0};
  Vec3 to{0};
  bool operator==(const MModeRequest&) const = default;
};

/// The images' mean in a region.
struct TimeCourseRequest {
  Region region;
  bool operator==(const TimeCourseRequest&) const = default;
};

using TimeRequest = std::variant<SpectrumRequest, MModeRequest, TimeCourseRequest>;

/// Leaves the pipeline configured otherwise. `grid` is as for that. Nothing if cancelled.
std::optional<TimePlot> measure_in_time(Pipeline& pipeline, const std::shared_ptr<Source>& source,
                                        const Settings& settings, const TimeRequest& request,
                                        const Progress& progress = {},
                                        const std::optional<Grid>& grid = std::nullopt);

/// Throws an InputError unless `write_time_plot` knows its extension.
void check_time_plot_name(const std::filesystem::path& file);

/// As CSV or as a PNG figure.
void write_time_plot(io::PendingFile& file, const TimePlot& plot, const DisplaySettings& display);

}  // namespace glbeam
