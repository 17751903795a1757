#include "app/ui/views/differences.hpp"

#include "app/ui/settings_form.hpp"
#include "core/viewer/source_loader.hpp"

namespace glbeam::ui {
namespace {

/// A map's text would take long.
std::vector<SettingText> compared_settings(Settings settings) {
  settings.beamform.medium.reset();
  settings.source.frames.reset();
  settings.display = {};
  return settings_as_text(settings);
}

std::string named_value(const SettingText& setting) {
  constexpr std::size_t longest = 24;
  if (setting.value.size() > longest) return label_of(setting) + " …";
  const bool has_unit =
      (setting.type == SettingType::real || setting.type == SettingType::integer) && !setting.is_automatic();
  return fmt::format("{} {}{}{}", label_of(setting), setting.value,
                     has_unit && !setting.info.unit.empty() ? " " : "", has_unit ? setting.info.unit : "");
}

/// Only what the user set differently, and not all the automatic choices that follow from that.
std::vector<std::string> differences_between(const ImageOrigin& own, const ImageOrigin& other) {
  std::vector<std::string> found;
  if (source_name(own.spec) != source_name(other.spec)) found.push_back(source_name(own.spec));
  const std::optional<Medium>& medium = own.settings.beamform.medium;
  if (medium != other.settings.beamform.medium) found.emplace_back(medium ? "Medium set" : "Medium default");
  const std::vector<SettingText> set = compared_settings(own.settings);
  const std::vector<SettingText> others = compared_settings(other.settings);
  const std::vector<SettingText> chosen = compared_settings(own.resolved ? *own.resolved : own.settings);
  const auto named = [](const std::vector<SettingText>& all, const SettingText& like) {
    const auto at =
        std::ranges::find(all, like.info.name, [](const SettingText& each) { return each.info.name; });
    return at == all.end() ? nullptr : &*at;
  };
  for (const SettingText& setting : set) {
    const SettingText* twin = named(others, setting);
    if (twin != nullptr && twin->value == setting.value) continue;
    const SettingText* choice = setting.is_automatic() ? named(chosen, setting) : nullptr;
    found.push_back(named_value(choice != nullptr ? *choice : setting));
  }
  return found;
}

}  // namespace

std::vector<std::string> differences_of(Workspace& workspace, const ViewPicture& picture) {
  for (const ViewPicture& other : workspace.status.views) {
    if (picture.origin && other.origin && other.request.image.frozen != picture.request.image.frozen)
      return differences_between(*picture.origin, *other.origin);
  }
  return {};
}

}  // namespace glbeam::ui
