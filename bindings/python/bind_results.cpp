// Saving, drawing and measuring a beamformer's images.
#include <algorithm>
#include <cmath>

#include "bindings/python/bind.hpp"
#include "bindings/python/recording.hpp"
#include "core/io/write/formats.hpp"
#include "core/io/write/png.hpp"
#include "core/model/error.hpp"
#include "core/pipeline/capture.hpp"
#include "core/pipeline/stage_list.hpp"
#include "core/render/page.hpp"
#include "core/render/picture.hpp"
#include "core/schemes/sector.hpp"
#include "core/schemes/trace_selection.hpp"
#include "core/stages/ulm/recipe.hpp"

namespace glbeam::python {
namespace {

/// By frame, voxel and part, of which a complex value has two.
using ImageValues = nb::ndarray<const float, nb::ndim<3>, nb::c_contig, nb::device::cpu>;
/// Images, or a recording that is beamformed for them.
using Images = std::variant<SourceHandle, ImageValues>;
using SupplyWork = std::function<bool(gl::Programs&, const DeviceLimits&, const ImageSupply&)>;
using Notes = std::vector<std::string>;

/// Real values are what the beamformer gives if those are real, and otherwise the amplitudes of its echoes.
ImageShape shape_of(const Beamformer& beamformer, bool complex) {
  const Grid& grid = beamformer.image_grid();
  const Settings& settings = beamformer.settings();
  if (complex) return {grid};
  if (settings.doppler.mode == Mode::vector) return {grid, Quantity::vector, "vector"};
  if (settings.doppler.mode == Mode::power || settings.doppler.mode == Mode::xdoppler)
    return {grid, Quantity::power, "power"};
  if (settings.doppler.mode == Mode::velocity) return {grid, Quantity::velocity, "velocity"};
  if (settings.doppler.mode == Mode::ulm)
    return resolve_ulm(beamformer.acquisition(), settings, beamformer.recipe()).shape;
  ImageShape shape = is_coherence(beamformer.recipe().beamformer)
                         ? ImageShape{grid, Quantity::coherence, "coherence"}
                         : ImageShape{grid, Quantity::amplitude, "amplitude"};
  for (const UserStage& stage : settings.stages) {
    if (stage.definition->place != StagePlace::traces && !gives_complex_images(settings))
      shape = {grid, stage.output().quantity, stage.output().name};
  }
  return shape;
}

std::optional<Grid> crop_of(const Beamformer& beamformer, const Settings& settings) {
  return cropping_sector(beamformer.acquisition(), settings.beamform, settings.display);
}

bool upload_each(const ImageShape& shape, const float* values, std::size_t count,
                 const Pipeline::ImageSink& sink, const Progress& progress) {
  const gl::Buffer buffer("image", shape.bytes());
  for (std::size_t index = 0; index < count; ++index) {
    if (!progress(static_cast<double>(index) / static_cast<double>(count))) return false;
    buffer.view().write(std::as_bytes(std::span(values + index * shape.floats(), shape.floats())));
    sink(index, {{shape, buffer.view()}});
  }
  return true;
}

/// Runs `work` on the GL thread. `rendered` says whether it gives the images to a renderer.
Notes with_images(BeamformerHandle& self, const Images& images, bool rendered, const SupplyWork& work) {
  if (const auto* source = std::get_if<SourceHandle>(&images)) {
    return compute(self, *source, std::nullopt, [&](Pipeline& pipeline, const Progress& progress) {
      const auto hand_over = [&](std::size_t count, const Pipeline::ImageSink& sink) {
        return pipeline.compute_series(count, sink, progress);
      };
      return pipeline.prepare(progress) &&
             work(pipeline.executor().programs(), pipeline.executor().limits(),
                  {pipeline.shape(), pipeline.image_count(), hand_over,
                   [&] { return pipeline.resolved_settings(); }, pipeline.transmit_count(), std::nullopt,
                   pipeline.times(pipeline.image_count())});
    });
  }
  const auto& values = std::get<ImageValues>(images);
  const ImageShape shape = shape_of(*self.beamformer, values.shape(2) == 2);
  if (values.size() != values.shape(0) * shape.floats())
    throw std::logic_error("the array does not fit the grid");
  if (rendered && (shape.quantity == Quantity::velocity || shape.quantity == Quantity::vector)) {
    throw InputError(
        "velocity is drawn and measured with its B-mode and power, which an array lacks; give the recording");
  }
  std::optional<std::size_t> transmits;
  if (self.beamformer->settings().beamform.per_transmit) {
    // One image alone may be any of them, or their sum.
    const std::size_t events = used_events(self.beamformer->recipe().groups).size();
    if (values.shape(0) >= events) transmits = events;
  }
  Settings resolved = self.beamformer->resolved();  // Copied while this thread has the GIL.
  on_device(self, [&](gl::Programs& programs, const DeviceLimits& limits, const Progress& progress) {
    const auto hand_over = [&](std::size_t count, const Pipeline::ImageSink& sink) {
      return upload_each(shape, values.data(), count, sink, progress);
    };
    return work(programs, limits, {shape, values.shape(0), hand_over, [&] { return resolved; }, transmits});
  });
  return {};
}

/// Runs `work` with a renderer that has the first image.
Notes with_renderer(BeamformerHandle& self, const Images& images,
                    const std::function<void(render::Renderer&)>& work) {
  const auto show = [&](gl::Programs& programs, const DeviceLimits& limits, const ImageSupply& supply) {
    render::Renderer renderer(programs, limits);
    if (!supply.hand_over(
            1, [&](std::size_t /*index*/, const PipelineImage& image) { show_image(renderer, image); }))
      return false;
    work(renderer);
    return true;
  };
  return with_images(self, images, true, show);
}

Notes save_files(BeamformerHandle& self, const Images& images, const std::vector<Path>& files,
                 const std::optional<Path>& targets, const std::optional<Path>& settings,
                 const Keywords& display) {
  const CaptureRequest request{.settings = settings_from(display, self.beamformer->settings()),
                               .outputs = files,
                               .targets = targets,
                               .save_settings = settings};
  const auto is_picture = [](const Path& file) { return io::image_format_of(file).is_picture(); };
  const bool rendered = std::ranges::count_if(files, is_picture) > 0 || targets || settings;
  const auto save = [&](gl::Programs& programs, const DeviceLimits& limits, const ImageSupply& supply) {
    // The writers use the readers' libraries only to open their files, and beamforming needs a turn to read.
    auto turn = take_file_turn();
    ImageSupply after_opening = supply;
    after_opening.crop = crop_of(*self.beamformer, request.settings);
    after_opening.hand_over = [&](std::size_t count, const Pipeline::ImageSink& sink) {
      turn.unlock();
      return supply.hand_over(count, sink);
    };
    return save_images(programs, limits, request, after_opening);
  };
  return with_images(self, images, rendered, save);
}

nb::tuple draw_picture(BeamformerHandle& self, const Images& image, const Keywords& display) {
  Settings settings = settings_from(display, self.beamformer->settings());
  render::Picture picture;
  const Notes notes = with_renderer(self, image, [&](render::Renderer& renderer) {
    renderer.crop(crop_of(*self.beamformer, settings));
    settings.display = renderer.resolved(settings.display);
    settings.display.dpi = render::stated_dpi(settings.display);
    picture = render::take_picture(renderer, settings.display);
  });
  return nb::make_tuple(to_numpy(std::move(picture.rgba)), picture.height, keywords_of(settings), notes);
}

/// A row for each: x, y, z, the level and three widths.
nb::tuple find_targets(BeamformerHandle& self, const Images& image, int count, double threshold_db) {
  std::vector<std::array<double, 7>> rows;
  const Notes notes = with_renderer(self, image, [&](render::Renderer& renderer) {
    for (const auto& [at, level_db, widths] :
         render::within_threshold(renderer.targets(count), threshold_db)) {
      rows.push_back({at.x, at.y, at.z, level_db, widths[0].value_or(NAN), widths[1].value_or(NAN),
                      widths[2].value_or(NAN)});
    }
  });
  return nb::make_tuple(rows, notes);
}

nb::tuple measure_contrast(BeamformerHandle& self, const Images& image, const std::vector<double>& first,
                           const std::vector<double>& second) {
  std::optional<render::Contrast> found;
  const Notes notes = with_renderer(self, image, [&](render::Renderer& renderer) {
    found = renderer.contrast(Region::of(first), Region::of(second));
  });
  if (!found) throw InputError("a region holds no voxel of the image; centres and radii are in metres");
  return nb::make_tuple(found->contrast_db, found->gcnr, found->voxels, notes);
}

nb::bytes png_of_pixels(
    const nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 4>, nb::c_contig, nb::device::cpu>& pixels,
    std::optional<double> dpi) {
  const std::string png = io::png_bytes(static_cast<int>(pixels.shape(1)), static_cast<int>(pixels.shape(0)),
                                        std::as_bytes(std::span(pixels.data(), pixels.size())), dpi);
  return nb::bytes(png.data(), png.size());
}

}  // namespace

void bind_results(nb::module_& module) {
  using namespace nb::literals;
  module.def("save", save_files, "beamformer"_a, "images"_a, "files"_a, "targets"_a.none(),
             "settings"_a.none(), "display"_a);
  module.def("draw", draw_picture);
  module.def("targets", find_targets);
  module.def("contrast", measure_contrast);
  module.def("png", png_of_pixels, "pixels"_a, "dpi"_a.none());
}

}  // namespace glbeam::python
