// The spectrum, the M-mode or the time course of what the user has marked.
#include <glm/trigonometric.hpp>

#include "app/ui/export.hpp"
#include "app/ui/imgui_version.hpp"
#include "app/ui/panels.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/theme.hpp"
#include "core/pipeline/time_plots.hpp"
#include "core/render/page.hpp"
#include "core/render/time_figure.hpp"

namespace glbeam::ui {
namespace {

class TimePanel {
 public:
  void draw(Workspace& workspace) {
    ImGui::BeginChild("controls", {em(17), 0});
    const std::optional<TimeRequest> request = draw_choices(workspace);
    const ViewPicture* picture = workspace.active_picture();
    update(workspace,
           request && picture != nullptr && picture->origin
               ? std::optional(Work{picture->origin->source, all_frames(*picture->origin), *request})
               : std::nullopt);
    if (plot_) draw_saving(workspace);
    workspace.drawer_waits = computing_.valid();
    if (!error_.empty()) paragraph(error_, colours::warning);
    for (const std::string& note : plot_ ? plot_->notes : std::vector<std::string>())
      paragraph(note, colours::warning);
    ImGui::EndChild();
    ImGui::SameLine();
    if (plot_) draw_plot(*plot_, workspace.active_view().display);
  }

 private:
  enum Kind : std::size_t { spectrum, m_mode, time_course };

  struct Work {
    std::shared_ptr<Source> source;
    Settings settings;
    TimeRequest request;
    bool operator==(const Work&) const = default;
  };

  static Settings all_frames(const ImageOrigin& origin) {
    Settings settings = origin.settings;
    settings.display = {};
    settings.source.frames = origin.series();
    return settings;
  }

  std::optional<TimeRequest> draw_choices(Workspace& workspace) {
    constexpr std::array<std::string_view, 3> names{"Doppler spectrum", "M-mode", "Mean over time"};
    choice("##kind", kind_, names, -FLT_MIN);
    const auto& [distances, regions] = workspace.marks;
    const bool has_line = !distances.empty() && distances.back()[0] != distances.back()[1];
    if (kind_ == m_mode) {
      if (has_line) return MModeRequest{distances.back()[0], distances.back()[1]};
      paragraph("Choose Distance, and drag a line in the image.", colours::dim);
      return std::nullopt;
    }
    if (kind_ == spectrum) {
      form_label("Angle", "Between the beam and the flow. Velocities are divided by its cosine.");
      number_box("##angle", degrees_, "°", -88, 88, -FLT_MIN);
      form_label("Frames", "In each transform. More are finer in velocity, and coarser in time.");
      number_box("##frames", frames_, "", 8, 512, -FLT_MIN);
      frames_ = std::round(frames_);
    }
    if (regions.empty() || regions.back().radius == 0) {
      paragraph("Choose Circles, and drag a circle in the image from its centre.", colours::dim);
      return std::nullopt;
    }
    if (kind_ == time_course) return TimeCourseRequest{regions.back()};
    return SpectrumRequest{regions.back(), glm::radians(degrees_), static_cast<int>(frames_)};
  }

  void update(Workspace& workspace, const std::optional<Work>& wanted) {
    if (is_ready(computing_)) take_result();
    if (!wanted) {
      plot_.reset();
      error_.clear();
    }
    // A scanner's newer frames wait their turn, or no plot would ever be finished.
    const bool is_outdated = !wanted || !asked_ || wanted->request != asked_->request ||
                             (!workspace.status.spec.live && wanted != asked_);
    if (computing_.valid() && is_outdated) *cancelled_ = true;
    if (computing_.valid() || wanted == asked_) return;
    asked_ = wanted;
    if (!wanted) return;
    *cancelled_ = false;
    computing_ = workspace.viewer.post(
        "Measuring over time", [work = *wanted, cancelled = cancelled_](JobContext& context) {
          return measure_in_time(context.pipeline, work.source, work.settings, work.request,
                                 [&](double done) { return context.progress(done) && !*cancelled; });
        });
  }

  void take_result() {
    try {
      if (std::optional<TimePlot> found = computing_.get())
        plot_ = std::make_shared<TimePlot>(std::move(*found));
      error_.clear();
    } catch (const std::exception& error) {
      plot_.reset();
      error_ = error.what();
    }
    if (*cancelled_) asked_.reset();
  }

  void draw_saving(Workspace& workspace) {
    if (!ImGui::Button("Save as CSV, PNG or SVG…")) return;
    DisplaySettings display = workspace.active_view().display;
    display.width = display.height = std::nullopt;
    const auto chosen = [&workspace, plot = plot_, display](const FileDialog::Paths& files) {
      io::PendingFile file(files.front());
      write_time_plot(file, *plot, display);
      file.commit();
      workspace.tell("Wrote " + files.front().string());
    };
    constexpr std::array endings{"-spectrum.csv", "-m-mode.csv", "-time-course.csv"};
    workspace.attempt([&] {
      workspace.dialog.save("Save as .csv, .png or .svg", path_to_save(workspace, endings.at(kind_)), chosen);
    });
  }

  void draw_plot(const TimePlot& values, const DisplaySettings& display) {
    const render::TimeScales scales(values, display);
    Plot plot("over time", from_im(ImGui::GetContentRegionAvail()), scales.horizontal, scales.vertical);
    const glm::ivec2 size(glm::max(plot.box().size(), 1.F));
    if (painted_ != plot_ || painted_with_ != display || glm::ivec2(texture_.size()) != size) {
      texture_ = gl::Texture::picture("plot over time", size);
      texture_.write(std::as_bytes(
          render::paint_time_plot(values, render::on_screen(display), size).rasterized().pixels()));
      painted_ = plot_;
      painted_with_ = display;
    }
    ImGui::GetWindowDrawList()->AddImage(texture_id(texture_.name()), im(plot.box().min), im(plot.box().max));
    if (const auto at = plot.mouse()) plot.legend(fmt::format("{:.4g}, {:.4g}", at->x, at->y), colours::text);
  }

  std::size_t kind_ = spectrum;
  double degrees_ = 0;
  double frames_ = SpectrumRequest().frames;

  std::optional<Work> asked_;
  std::future<std::optional<TimePlot>> computing_;
  std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>(false);
  std::shared_ptr<const TimePlot> plot_;
  std::string error_;

  std::shared_ptr<const TimePlot> painted_;
  DisplaySettings painted_with_;
  gl::Texture texture_;
};

}  // namespace

Panel time_panel() {
  return {.title = "Over time",
          .place = Panel::Place::drawer,
          .draw = [panel = std::make_shared<TimePanel>()](Workspace& workspace) { panel->draw(workspace); },
          .key = "O"};
}

}  // namespace glbeam::ui
