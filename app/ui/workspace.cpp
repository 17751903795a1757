#include "app/ui/workspace.hpp"

#include <algorithm>
#include <utility>

#include "app/ui/window.hpp"
#include "core/io/medium_file.hpp"
#include "core/io/settings_file.hpp"
#include "core/live/server.hpp"
#include "core/render/colors.hpp"
#include "core/schemes/refraction.hpp"
#include "core/settings/settings_text.hpp"

namespace glbeam::ui {
namespace {

/// The default curve is for sparse echoes, and would show a block of speckle.
DisplaySettings showing_vessels(DisplaySettings display) {
  if (!display.opacity_curve.empty()) return display;
  display.opacity_curve = {0, 0, 0, 0, 0.03, 0.15, 0.6, 0.9, 1};
  if (display.shading == 0) display.shading = 0.8;
  return display;
}

}  // namespace

Workspace::Workspace(Viewer& the_viewer, WindowPreferences stored)
    : viewer(the_viewer), preferences(std::move(stored)) {
  viewer.set_playback_rate(preferences.playback_rate);
}

void Workspace::begin_frame() {
  const std::size_t sources_before = status.sources_opened;
  const ViewState active_before = active_view();
  const bool volume_before = status.volume;
  const std::shared_ptr<const Settings> chosen_before = status.client_choices;
  status = viewer.status();
  if (status.client_choices && status.client_choices != chosen_before) {
    const Settings before{.display = chosen_before ? chosen_before->display : DisplaySettings{}};
    const Settings after{.display = status.client_choices->display};
    if (after != before) adopt(with_changes({.display = active_before.display}, before, after).display);
  }
  if (status.volume != volume_before) layout().share({active_before.display});
  if (status.sources_opened != sources_before) {
    history_.clear();
    if (!status.spec.files.empty() && status.spec.description.empty())
      preferences.remember(status.spec.files);
    if (std::exchange(has_shown_a_source_, true)) {
      preferences.flat_layout.start_afresh();
      preferences.volume_layout.start_afresh();
      marks = {};
      dismissed_warnings.clear();
      message = {};
    }
    if (status.spec.demo == first_demo)
      to_adopt_ = showing_vessels(to_adopt_.value_or(preferences.volume_layout.views.front().display));
    if (after_opening_ && status.spec.description.empty()) std::exchange(after_opening_, nullptr)();
  }
  if (to_adopt_ && active_picture() != nullptr) layout().adopt(*std::exchange(to_adopt_, std::nullopt));
  for (std::future<std::string>& result : results_) {
    if (is_ready(result)) attempt([&] { tell(result.get()); });
  }
  std::erase_if(results_, [](const auto& result) { return !result.valid(); });
  attempt([&] { dialog.poll(); });
  targets_wanted = histogram_bins_wanted = 0;
  drawer_waits = false;
}

void Workspace::record_step(bool by_wheel) {
  if (to_adopt_) return;
  History::State state{viewer.settings(), status.volume};
  for (std::size_t view = 0; view < state.displays.size(); ++view) {
    const ViewState& each = layout().views.at(view);
    state.displays.at(view) = each.display;
    if (each.spinning) state.displays.at(view).camera_azimuth = 0;
  }
  history_.record(state, by_wheel);
}

void Workspace::move_in_history(int steps) {
  const History::State* state = history_.move(steps);
  if (state == nullptr) return tell(steps < 0 ? "Nothing to undo" : "Nothing to redo");
  viewer.set_settings(state->settings);
  for (std::size_t view = 0; view < state->displays.size() && state->volume == status.volume; ++view)
    layout().views.at(view).display = state->displays.at(view);
}

const ViewPicture* Workspace::picture(int view) {
  const std::vector<int> visible = layout().visible();
  const auto slot =
      static_cast<std::size_t>(std::find(visible.begin(), visible.end(), view) - visible.begin());
  if (slot >= std::min(visible.size(), status.views.size()) || !status.views[slot].texture) return nullptr;
  return &status.views[slot];
}

std::optional<int> Workspace::compared_view() {
  for (const int view : layout().visible()) {
    const ImageChoice& image = layout().views.at(view).image;
    if (image.frozen != active_view().image.frozen && !image.difference) return view;
  }
  return std::nullopt;
}

Settings Workspace::settings() {
  Settings all = viewer.settings();
  all.display = active_view().display;
  return all;
}

Settings Workspace::resolved_settings() {
  Settings all = status.resolved;
  all.source.acquisition = all.source.acquisition.value_or(0);
  all.beamform.precision = all.beamform.precision.value_or(Precision::fast);
  if (const ViewPicture* shown = active_picture()) {
    all.display = shown->display;
    all.display.colormap = render::colormap_of(shown->display, shown->shape.quantity);
  }
  return all;
}

void Workspace::set_settings(const Settings& settings) {
  active_view().display = settings.display;
  viewer.set_settings(settings);
}

void Workspace::set(std::string_view name, std::string_view text) {
  attempt([&] {
    Settings changed = settings();
    io::set_any_setting(changed, name, text);
    set_settings(changed);
    if (message.is_error) message = {};
  });
}

Medium Workspace::medium() {
  if (!status.source) return {};
  return stated_medium(status.source->acquisition(),
                       settled(viewer.settings(), status.resolved.beamform).beamform);
}

void Workspace::set_medium(std::optional<Medium> medium) {
  Settings changed = settled(settings(), status.resolved.beamform);
  changed.beamform.medium = std::move(medium);
  changed.beamform.focus_layer =
      this->medium().layers.size() == changed.beamform.medium.value_or(Medium{}).layers.size()
          ? changed.beamform.focus_layer
          : std::nullopt;
  if (changed.beamform.medium.value_or(Medium{}).layers.empty()) changed.beamform.path.reset();
  set_settings(changed);
}

void Workspace::open(const SourceSpec& spec) { open(spec, window_defaults(viewer.settings().stages)); }

void Workspace::open(const SourceSpec& spec, const Settings& settings) {
  // Its next frame would take the views over.
  if (server != nullptr && server->status().clients > 0)
    return show_error("A scanner is connected; open this in another glbeam");
  after_opening_ = nullptr;
  last_opened = spec;
  last_opened.demo_size =
      viewer.device().limits.software ? simulate::DemoSize::small : simulate::DemoSize::large;
  viewer.open(last_opened, settings);
}

std::function<void()> Workspace::bookmark() {
  if (!status.source || status.spec.live) return [this] { open({.demo = first_demo}); };
  const auto restore = [this, flat = preferences.flat_layout, volume = preferences.volume_layout,
                        display = active_view().display, drawn = marks, index = status.index] {
    preferences.flat_layout = flat;
    preferences.volume_layout = volume;
    layout().share({display});
    marks = drawn;
    to_adopt_.reset();
    viewer.seek(index);
  };
  return [this, restore, spec = status.spec, before = viewer.settings()] {
    open(spec, before);
    after_opening_ = restore;
  };
}

void Workspace::add_stages(const std::vector<std::filesystem::path>& files) {
  attempt([&] {
    Settings changed = viewer.settings();
    for (const std::filesystem::path& file : files) {
      UserStage stage = load_stage(file);
      std::erase_if(changed.stages,
                    [&](const UserStage& each) { return each.definition->file == stage.definition->file; });
      add_stage(changed, std::move(stage));
    }
    viewer.set_settings(changed);
  });
}

void Workspace::load_settings(const std::filesystem::path& file, bool confirmed) {
  const std::optional<Unconfirmed> asked = std::exchange(unconfirmed, std::nullopt);
  std::vector<std::filesystem::path> stages;
  Unconfirmed unknown{file};
  for (const std::filesystem::path& listed : io::listed_stages(file)) {
    std::optional<std::filesystem::path> running;
    for (const UserStage& stage : viewer.settings().stages) {
      if (stage.definition->file.filename() == listed.filename()) running = stage.definition->file;
    }
    stages.push_back(running.value_or(listed));
    if (!running) unknown.stages.push_back(listed);
  }
  // The answer was for the stages that the question named.
  if (!unknown.stages.empty() && !(confirmed && asked && asked->stages == unknown.stages)) {
    unconfirmed = unknown;
    return;
  }
  const Settings settings = io::read_settings(file, stages);
  viewer.set_settings(settings);
  from_file = settings.beamform;
  adopt(settings.display);
  tell("Read " + file.string());
}

void Workspace::adopt(DisplaySettings display) {
  // The tools keep marks apart from the views' settings, so that dragging one draws no view again.
  if (!display.distance_marks.empty() || !display.region_marks.empty() || !display.rectangle_marks.empty())
    attempt([&] { marks = Marks::of(display); });
  Marks().store_in(display);
  layout().share({display});
  to_adopt_ = display;
}

void Workspace::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    show_error(error.what());
  }
}

}  // namespace glbeam::ui
