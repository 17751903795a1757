#include "app/ui/panels/delayed_channels.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/ui/imgui_version.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/theme.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/schemes/receiver_list.hpp"
#include "core/stages/beamform/stage.hpp"

namespace glbeam::ui {
namespace {

// Eight to a period of the echo, which is half a wavelength in depth.
constexpr int delayed_depths = 129;
constexpr double reach_wavelengths = 4;
constexpr int delayed_columns = 1024;

}  // namespace

std::optional<DelayedChannelsView::Answer> DelayedChannelsView::compute(const Query& query,
                                                                        JobContext& context) {
  const ImageOrigin& origin = *query.origin;
  Pipeline& pipeline = context.pipeline;
  pipeline.configure(origin.source, origin.settings);
  const Vec3& point = query.point;
  const double reach =
      reach_wavelengths * imaged_sound_speed(pipeline.recipe()) / pipeline.recipe().pulse.center_frequency;
  Answer answer{point, reach, ReceiverList(origin.source->acquisition().groups).size()};
  answer.values.resize(static_cast<std::size_t>(answer.receivers) * delayed_depths);
  const Grid column{
      point - Vec3(0, 0, reach), {Vec3(0), Vec3(0), Vec3(0, 0, 2 * reach)}, {1, 1, delayed_depths}};
  const bool done = pipeline.read_channels({origin.frames.begin, column, query.weighted, origin.event},
                                           answer.values, context.progress);
  pipeline.beamformer().checker().forget();  // A silent column is no fault of the image.
  return done ? std::optional(std::move(answer)) : std::nullopt;
}

void DelayedChannelsView::fetch(Workspace& workspace) {
  for (int view = 0; view < std::ssize(workspace.layout().views); ++view) {
    const ViewPicture* picture = workspace.picture(view);
    if (picture == nullptr || !picture->request.measurements.cursor) continue;
    point_ = picture->request.measurements.cursor;
    view_ = view;
  }
  if (is_ready(coming_)) {
    answer_ = coming_.get();
    if (answer_) fill_texture(*answer_);
  }
  const ViewPicture* picture = workspace.picture(view_);
  if (coming_.valid() || !point_ || picture == nullptr || !picture->origin) return;
  const Query query{picture->origin, *point_, weighted_};
  if (std::exchange(asked_, query) == query) return;
  coming_ = workspace.viewer.post("Delaying channels",
                                  [query](JobContext& context) { return compute(query, context); });
}

void DelayedChannelsView::fill_texture(const Answer& answer) {
  float peak = std::numeric_limits<float>::min();
  for (const std::complex<float> value : answer.values) peak = std::max(peak, std::abs(value.real()));
  const render::Palette& palette = render::palette(Colormap::gray);
  std::vector<ImU32> pixels;
  pixels.reserve(std::size_t{delayed_depths} * delayed_columns);
  // Repeated columns keep the texture's filter from blurring one receiver into the next.
  for (std::size_t pixel = 0; pixel < std::size_t{delayed_depths} * delayed_columns; ++pixel) {
    const std::size_t receiver = pixel % delayed_columns * answer.receivers / delayed_columns;
    const float value = answer.values[pixel / delayed_columns * answer.receivers + receiver].real() / peak;
    pixels.push_back(colours::of(palette.at(std::lround(127.5 * (1 + value)))));
  }
  if (texture_.name() == 0)
    texture_ = gl::Texture::picture("delayed channels", {delayed_columns, delayed_depths});
  texture_.write(std::as_bytes(std::span(pixels)));
}

void DelayedChannelsView::draw_plots(const Answer& answer) const {
  const glm::vec2 room = from_im(ImGui::GetContentRegionAvail());
  const glm::vec2 size(room.x / 2 - ImGui::GetStyle().ItemSpacing.x, room.y);
  const render::Ruler receivers{"receiver", -0.5, answer.receivers - 0.5};
  {
    const double depth = answer.point.z * 1e3;
    const Plot plot("delayed", size, receivers,
                    {"mm", depth - answer.reach * 1e3, depth + answer.reach * 1e3});
    ImGui::GetWindowDrawList()->AddImage(texture_id(texture_.name()), im(plot.box().min), im(plot.box().max));
    plot.level(depth, colours::faded(colours::measure, 110));
  }
  ImGui::SameLine();

  const auto row =
      std::span(answer.values).subspan(std::size_t{delayed_depths / 2} * answer.receivers, answer.receivers);
  Complex sum;
  double peak = std::numeric_limits<double>::min();
  for (const Complex value : row) {
    sum += value;
    peak = std::max(peak, std::abs(value));
  }
  std::vector<glm::dvec2> phases;
  std::vector<glm::dvec2> amplitudes;
  for (int receiver = 0; receiver < answer.receivers; receiver += answer.receivers / delayed_columns + 1) {
    const Complex value = row[receiver];
    amplitudes.emplace_back(receiver, std::abs(value) / peak * 180);
    if (value != 0.0) phases.emplace_back(receiver, std::arg(value * std::conj(sum)) * 180 / pi);
  }
  Plot plot("phases", size, receivers, {"deg", 190, -190});
  plot.grid();
  plot.line(amplitudes, colours::dim);
  plot.line(phases, colours::measure);
  plot.legend("phase", colours::measure);
  plot.legend("amplitude", colours::dim);
}

void DelayedChannelsView::draw(Workspace& workspace) {
  workspace.drawer_waits = coming_.valid();
  ImGui::Checkbox("Apply the window", &weighted_);
  ImGui::SameLine(0, em());
  workspace.attempt([&] { fetch(workspace); });
  if (!answer_) return text("Point at the image.", colours::dim);
  const Vec3 point = answer_->point * 1e3;
  text(fmt::format("At x {:.2f}, y {:.2f}, z {:.2f} mm. An echo that is in focus lies level.", point.x,
                   point.y, point.z),
       colours::dim);
  draw_plots(*answer_);
}

}  // namespace glbeam::ui
