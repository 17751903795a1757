#include "core/pipeline/picture_files.hpp"

#include <algorithm>

#include "core/io/write/formats.hpp"
#include "core/io/write/png.hpp"
#include "core/model/error.hpp"
#include "core/pipeline/svg.hpp"
#include "core/render/page.hpp"

namespace glbeam {
namespace {

bool is_svg(const std::filesystem::path& file) { return io::lower_extension(file) == ".svg"; }

std::filesystem::path numbered_picture(std::filesystem::path file, std::size_t index, std::size_t count) {
  if (count == 1) return file;
  const std::size_t digits = std::max<std::size_t>(4, std::to_string(count - 1).size());
  return file.replace_filename(
      fmt::format("{}_{:0{}}{}", file.stem().string(), index, digits, file.extension().string()));
}

std::string png_of(const render::Figure& figure, std::optional<double> dpi = {},
                   const std::map<std::string, std::string>& texts = {}) {
  const render::Canvas canvas = figure.rasterized();
  return io::png_bytes(figure.size.x, figure.size.y, std::as_bytes(canvas.pixels()), dpi, texts);
}

/// In real time where the eye can follow that.
double automatic_movie_rate(const io::ImageSeries& series) {
  const ImageTimes& times = series.times;
  const double own =
      times.frame_rate && !series.transmits ? *times.frame_rate / (times.frame(1) - times.frame(0)) : 0;
  return own >= 1 && own <= 50 ? own : 25;
}

}  // namespace

void write_figure(io::PendingFile& file, const render::Figure& figure, const DisplaySettings& display,
                  const std::map<std::string, std::string>& texts) {
  const std::optional<double> dpi = render::stated_dpi(display);
  if (!is_svg(file.target())) return file.append(png_of(figure, dpi, texts));
  // The description is a settings file.
  std::string description;
  for (const auto& [keyword, value] : texts) {
    if (keyword != "settings") description += fmt::format("# {} = {}\n", keyword, value);
  }
  if (texts.contains("settings")) description += texts.at("settings");
  file.append(svg_text(figure, dpi.value_or(render::screen_dpi), description));
}

DisplaySettings display_for(const std::filesystem::path& file, DisplaySettings display) {
  if (is_svg(file)) display.axes = display.axes.value_or(true);
  return display;
}

std::filesystem::path first_file(const std::filesystem::path& output, const PictureCounts& counts) {
  const io::ImageFormat& format = io::image_format_of(output);
  return format.is_picture() && !format.is_movie ? numbered_picture(output, 0, counts.numbered) : output;
}

void PictureFiles::open(const std::filesystem::path& output, const DisplaySettings& display) {
  io::PendingFile& file = files_.emplace_back(first_file(output, counts_));
  if (!io::image_format_of(output).is_movie) return numbered_.push_back({output, &file});
  if (counts_.in_movie < 2)
    throw InputError("cannot write {}: a movie needs several images, and there is one; write .png",
                     output.string());
  movies_.emplace_back(file, display.movie_rate.value_or(automatic_movie_rate(series_)));
}

std::size_t PictureFiles::image_count() const {
  return std::max(numbered_.empty() ? 0 : counts_.numbered, movies_.empty() ? 0 : counts_.in_movie);
}

std::map<std::string, std::string> PictureFiles::texts_of(std::size_t index) const {
  if (counts_.numbered == 1) return {};
  std::map<std::string, std::string> texts{{"settings", series_.settings}};
  const ImageTimes& times = series_.times;
  const std::size_t frame = index / series_.transmits.value_or(1);
  if (frame < times.count) texts["source_frame"] = fmt::format("{}", times.frame(frame));
  if (times.frame_rate) texts["time_s"] = fmt::format("{}", times.frame(frame) / *times.frame_rate);
  return texts;
}

void PictureFiles::write(std::size_t index, render::Renderer& renderer, const DisplaySettings& display) {
  if (!movies_.empty() && index < counts_.in_movie) {
    const std::string png = png_of(render::draw_figure(renderer, display));
    for (io::MovieWriter& movie : movies_) movie.add(png);
  }
  if (index >= counts_.numbered) return;
  for (const auto& [name, first] : numbered_) {
    io::PendingFile& file =
        index == 0 ? *first : files_.emplace_back(numbered_picture(name, index, counts_.numbered));
    write_figure(file, render::draw_figure(renderer, display_for(name, display)), display, texts_of(index));
    file.close();
  }
}

bool PictureFiles::finish(const Progress& progress) {
  const auto goes_on = [&] { return !progress || progress(1); };
  return std::ranges::all_of(movies_, [&](io::MovieWriter& movie) { return movie.finish(goes_on); });
}

}  // namespace glbeam
