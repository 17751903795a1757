#include "core/pipeline/capture.hpp"

#include <algorithm>
#include <list>

#include "core/io/settings_file.hpp"
#include "core/io/write/formats.hpp"
#include "core/model/error.hpp"
#include "core/pipeline/picture_files.hpp"
#include "core/render/sector_frame.hpp"
#include "core/schemes/sector.hpp"
#include "core/stages/ulm/stage.hpp"

namespace glbeam {
namespace {

/// The files of one capture. All are opened before any work is done, so that a bad name costs no time.
class CaptureOutputs {
 public:
  CaptureOutputs(gl::Programs& programs, const DeviceLimits& limits, const CaptureRequest& request,
                 const io::ImageSeries& series, const PictureCounts& pictures, std::optional<Grid> crop)
      : request_(request),
        display_(request.settings.display),
        data_count_(series.frames * series.transmits.value_or(1)),
        series_(series),
        crop_(std::move(crop)),
        pictures_(files_, series_, pictures) {
    if (request.targets && series.transmits) {
      throw InputError(
          "the table of targets has no column for per_transmit; choose one transmit with transmit_list");
    }
    for (const std::filesystem::path& output : request.outputs) {
      const io::ImageFormat& format = io::image_format_of(output);
      if (format.is_picture()) {
        pictures_.open(output, display_);
      } else {
        writers_.push_back(format.create(files_.emplace_back(output), series_));
      }
    }
    if (request.targets) {
      targets_ = &files_.emplace_back(*request.targets);
      targets_->append(render::targets_csv_header());
    }
    if (request.tracks) tracks_ = &files_.emplace_back(*request.tracks);
    if (request.times) files_.emplace_back(*request.times).append(series.times.csv());
    for (const auto& [plot, names] : request.time_plots) {
      for (const std::filesystem::path& name : names) {
        check_time_plot_name(name);
        plot_files_.push_back(&files_.emplace_back(name));
      }
    }
    if (request.save_settings) settings_ = &files_.emplace_back(*request.save_settings);
    // Saved settings have the levels of a picture, if there can be one.
    const bool saves_levels = settings_ != nullptr && render::can_draw(series_.shape.grid);
    if (pictures_.image_count() == 0 && targets_ == nullptr && !saves_levels) return;
    renderer_.emplace(programs, limits);
    if (crop_) display_.crop_to_sector = true;
  }

  /// How many images the outputs need.
  [[nodiscard]] std::size_t image_count() const {
    const std::size_t of_numbers = wants_values() || targets_ != nullptr ? data_count_ : 0;
    return std::max({of_numbers, pictures_.image_count(), static_cast<std::size_t>(settings_ != nullptr)});
  }

  void write(std::size_t index, const PipelineImage& image) {
    // A demo's movie has more images than its other outputs.
    if (wants_values() && index < data_count_) {
      const Image values = download(image);
      for (const auto& writer : writers_) writer->write(index, values);
      if (request_.inspect) request_.inspect(index, series_, values);
    }
    const bool lists_targets = targets_ != nullptr && index < data_count_;
    if (!renderer_ || (index > 0 && index >= pictures_.image_count() && !lists_targets)) return;
    show_image(*renderer_, image);
    renderer_->crop(crop_);
    // Once filled in, the levels stay, so a series shares them.
    display_ = renderer_->resolved(display_);
    pictures_.write(index, *renderer_, display_);
    if (!lists_targets) return;
    const std::vector<render::Target> found =
        renderer_->targets(display_.target_count.value_or(render::default_target_count));
    targets_->append(
        render::targets_csv_rows(render::within_threshold(found, display_.target_threshold), index));
  }

  /// False if cancelled.
  bool write_time_plots(Pipeline& pipeline, Report& report, const Progress& progress) {
    Settings settings = request_.settings;
    if (searches(settings)) settings = settled(settings, pipeline.resolved_settings().beamform);
    auto file = plot_files_.begin();
    for (const auto& [asked, names] : request_.time_plots) {
      const std::optional<TimePlot> plot =
          measure_in_time(pipeline, request_.source, settings, asked, progress);
      if (!plot) return false;
      for (const auto end = file + std::ssize(names); file != end; ++file)
        write_time_plot(**file, *plot, settings.display);
      for (const std::string& note : plot->notes) {
        if (std::ranges::count(report.notes, note) + std::ranges::count(report.warnings, note) == 0)
          report.notes.push_back(note);
      }
    }
    return true;
  }

  /// False if cancelled.
  bool finish_movies(const Progress& progress) { return pictures_.finish(progress); }

  void write_tracks(const std::vector<TrackPoint>& points) { tracks_->append(tracks_csv(points)); }

  std::vector<std::filesystem::path> commit(Settings resolved) {
    if (settings_ != nullptr) {
      resolved.display = display_;
      settings_->append(io::settings_toml(resolved));
    }
    // A full disk shows on closing, and must show before the first file gets its name.
    for (io::PendingFile& file : files_) file.close();
    std::vector<std::filesystem::path> written;
    for (io::PendingFile& file : files_) {
      file.commit();
      written.push_back(file.target());
    }
    return written;
  }

 private:
  [[nodiscard]] bool wants_values() const { return !writers_.empty() || request_.inspect; }

  const CaptureRequest& request_;
  DisplaySettings display_;
  std::size_t data_count_ = 1;
  io::ImageSeries series_;
  std::optional<Grid> crop_;
  std::list<io::PendingFile> files_;
  std::vector<std::unique_ptr<io::ImageWriter>> writers_;
  PictureFiles pictures_;
  std::vector<io::PendingFile*> plot_files_;
  io::PendingFile* targets_ = nullptr;
  io::PendingFile* tracks_ = nullptr;
  io::PendingFile* settings_ = nullptr;
  std::optional<render::Renderer> renderer_;
};

io::ImageSeries series_of(const ImageShape& shape, std::size_t images, std::optional<std::size_t> transmits,
                          const ImageTimes& times, Settings resolved, const CaptureRequest& request) {
  resolved.display = request.settings.display;
  return {shape, images / transmits.value_or(1), transmits, times, io::settings_toml(resolved, true)};
}

bool gives_numbers(const CaptureRequest& request) {
  const auto is_picture = [](const std::filesystem::path& output) {
    return io::image_format_of(output).is_picture();
  };
  return request.targets || request.inspect || !std::ranges::all_of(request.outputs, is_picture);
}

// A search comes before the outputs are opened, and may take long.
void try_output_names(const CaptureRequest& request, const PictureCounts& pictures) {
  for (const std::filesystem::path& output : request.outputs)
    const io::PendingFile file(first_file(output, pictures));
  for (const auto& name : {request.targets, request.save_settings, request.tracks, request.times}) {
    if (name) const io::PendingFile file(*name);
  }
}

}  // namespace

CaptureResult capture(Pipeline& pipeline, const CaptureRequest& request, const Progress& progress) {
  if (request.tracks && request.settings.doppler.mode != Mode::ulm)
    throw InputError("only localization gives tracks; set mode to ulm");
  pipeline.configure(request.source,
                     gives_numbers(request) ? for_numbers(request.settings) : request.settings);
  // Frames that an earlier use left would be rounded otherwise, and their warnings told again.
  pipeline.forget_frames();
  // Unless frames are chosen, only the first is drawn, but for a movie.
  const bool draws_several = request.settings.source.frames || request.settings.beamform.per_transmit;
  const PictureCounts pictures{draws_several ? pipeline.written_count(true) : 1, pipeline.image_count()};
  if (searches(request.settings)) try_output_names(request, pictures);
  // An automatic grid follows what is found of the medium, and the files start with the settings.
  if (!pipeline.prepare(progress)) return {};
  const std::size_t images = pipeline.written_count(request.demo);
  CaptureOutputs outputs(
      pipeline.executor().programs(), pipeline.executor().limits(), request,
      series_of(pipeline.shape(), images, pipeline.transmit_count(), pipeline.times(images),
                pipeline.resolved_settings(), request),
      pictures,
      cropping_sector(request.source->acquisition(), request.settings.beamform, request.settings.display));
  const auto write = std::bind_front(&CaptureOutputs::write, &outputs);
  if (!pipeline.compute_series(outputs.image_count(), write, progress)) return {};
  if (!outputs.finish_movies(progress)) return {};
  if (request.tracks) outputs.write_tracks(pipeline.localizer().points());
  // The warnings use the GPU, which may yet fail.
  CaptureResult result{.report = pipeline.report()};
  const Settings resolved = pipeline.resolved_settings();
  if (!outputs.write_time_plots(pipeline, result.report, progress)) return {};
  result.written = outputs.commit(resolved);
  return result;
}

bool save_images(gl::Programs& programs, const DeviceLimits& limits, const CaptureRequest& request,
                 const ImageSupply& images) {
  CaptureOutputs outputs(
      programs, limits, request,
      series_of(images.shape, images.count, images.transmits, images.times, images.settings(), request),
      {images.count, images.count}, images.crop);
  if (!images.hand_over(outputs.image_count(), std::bind_front(&CaptureOutputs::write, &outputs)))
    return false;
  outputs.finish_movies({});
  outputs.commit(images.settings());
  return true;
}

}  // namespace glbeam
