#include "app/ui/workspace.hpp"

#include <algorithm>
#include <utility>

#include "core/io/medium_file.hpp"
#include "core/io/settings_file.hpp"
#include "core/live/server.hpp"
#include "core/render/colors.hpp"
#include "core/schemes/refraction.hpp"
#include "core/settings/settings_text.hpp"

namespace glbeam::ui {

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
    if (!status.spec.files.empty()) preferences.remember(status.spec.files);
    if (std::exchange(has_shown_a_source_, true)) {
      preferences.flat_layout.start_afresh();
      preferences.volume_layout.start_afresh();
      marks = {};
      dismissed_warnings.clear();
      message = {};
    }
  }
  if (to_adopt_ && active_picture() != nullptr) layout().adopt(*std::exchange(to_adopt_, std::nullopt));
  for (std::future<std::string>& result : results_) {
    if (is_ready(result)) attempt([&] { tell(result.get()); });
  }
  std::erase_if(results_, [](const auto& result) { return !result.valid(); });
  attempt([&] { dialog.poll(); });
  targets_wanted = 0;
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
    if (layout().views.at(view).image.frozen != active_view().image.frozen) return view;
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
  last_opened = spec;
  last_opened.demo_size =
      viewer.device().limits.software ? simulate::DemoSize::small : simulate::DemoSize::large;
  viewer.open(last_opened, settings);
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
  if (!display.distance_marks.empty() || !display.region_marks.empty())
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
