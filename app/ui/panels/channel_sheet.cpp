#include "app/ui/panels/channel_sheet.hpp"

#include <algorithm>
#include <numeric>

#include "app/ui/imgui_version.hpp"
#include "app/ui/theme.hpp"

namespace glbeam::ui {
namespace {

constexpr std::size_t sheet_columns = 1024;
constexpr std::size_t least_sheet_rows = 512;
constexpr double sheet_range_db = 45;

/// The largest departure from the trace's mean in each column, so that neither a short echo nor an offset is
/// a problem.
std::vector<double> column_peaks(const std::vector<Complex>& trace, std::size_t columns) {
  const Complex mean =
      std::accumulate(trace.begin(), trace.end(), Complex()) / static_cast<double>(trace.size());
  std::vector<double> peaks(columns);
  for (std::size_t sample = 0; sample < trace.size(); ++sample) {
    double& peak = peaks[sample * columns / trace.size()];
    peak = std::max(peak, std::abs(trace[sample] - mean));
  }
  return peaks;
}

}  // namespace

ChannelSheet::ChannelSheet(EventTraces traces) : traces_(std::move(traces)) {
  if (empty()) return;
  const std::size_t columns = std::min(traces_.front().size(), sheet_columns);
  std::vector<std::vector<double>> rows;
  double peak = std::numeric_limits<double>::min();
  for (const std::vector<Complex>& samples : traces_) {
    rows.push_back(column_peaks(samples, columns));
    peak = std::max(peak, *std::max_element(rows.back().begin(), rows.back().end()));
  }
  // Repeated rows keep the texture's filter from blurring one channel into the next.
  const std::size_t repeats = std::max<std::size_t>(1, least_sheet_rows / rows.size());
  size_ = glm::ivec2(columns, rows.size() * repeats);
  const render::Palette& palette = render::palette(Colormap::gray);
  for (const std::vector<double>& row : rows) {
    std::vector<ImU32> line;
    line.reserve(columns);
    for (const double value : row) {
      const double brightness = std::max(0.0, 1 + 20 * std::log10(value / peak) / sheet_range_db);
      line.push_back(colours::of(palette.at(std::lround(255 * brightness))));
    }
    for (std::size_t i = 0; i < repeats; ++i) pixels_.insert(pixels_.end(), line.begin(), line.end());
  }
}

void ChannelSheet::draw(const Plot& plot, double start, double end) {
  if (texture_.name() == 0) {
    texture_ = gl::Texture::picture("channel data", size_);
    texture_.write(std::as_bytes(std::span(pixels_)));
  }
  const auto part = [&](double time) { return static_cast<float>((time - start) / (end - start)); };
  ImGui::GetWindowDrawList()->AddImage(texture_id(texture_.name()), im(plot.box().min), im(plot.box().max),
                                       {part(plot.x().first), 0}, {part(plot.x().last), 1});
}

}  // namespace glbeam::ui
