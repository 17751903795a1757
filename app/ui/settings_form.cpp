#include "app/ui/settings_form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <sstream>

#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"
#include "core/settings/value_text.hpp"

namespace glbeam::ui {
namespace {

using Edit = std::optional<std::string>;

std::string_view unit_symbol(std::string_view unit) {
  return unit == "us" ? "µs" : unit == "deg" ? "°" : unit;
}

std::string searchable(std::string words) {
  for (char& letter : words) {
    letter = letter == '_' || letter == '-'
                 ? ' '
                 : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return words;
}

bool holds_all(const std::string& text, std::string_view words) {
  std::istringstream stream(searchable(std::string(words)));
  return std::all_of(std::istream_iterator<std::string>(stream), {},
                     [within = searchable(text)](const std::string& word) {
                       return within.find(word) != std::string::npos;
                     });
}

/// The declared range, or for a value outside it, such as the speed of sound in steel, one about that value.
glm::dvec2 slider_range(const SettingInfo& info, double value) {
  static std::map<std::string, glm::dvec2> moved;
  const glm::dvec2 declared(info.slider_min, info.slider_max);
  const auto holds = [&](glm::dvec2 range) { return value >= range.x && value <= range.y; };
  glm::dvec2& range = moved.try_emplace(std::string(info.name), declared).first->second;
  if (ImGui::IsAnyItemActive()) return range;
  if (holds(declared)) range = declared;
  const double middle = (declared.x + declared.y) / 2;
  if (!holds(range)) range = declared.x > 0 ? declared * (value / middle) : declared + (value - middle);
  return range = {std::max(range.x, info.min), std::min(range.y, info.max)};
}

/// The slider moves in round steps, and Ctrl with the wheel makes one.
bool slide(double& value, const SettingInfo& info, bool whole, float width) {
  const glm::dvec2 range = slider_range(info, value);
  const bool logarithmic = range.x > 0 && range.y / range.x > 30;
  const double before = value;
  ImGui::SetNextItemWidth(width);
  bool moved = ImGui::SliderScalar("##slider", ImGuiDataType_Double, &value, &range.x, &range.y, "",
                                   ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat |
                                       (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
  const double span = std::max(logarithmic ? value * 5 : range.y - range.x, 1e-9);
  const double step = std::max(whole ? 1 : 0.0, std::pow(10.0, std::floor(std::log10(span / 50))));
  if (const ImGuiIO& io = ImGui::GetIO(); ImGui::IsItemHovered() && io.KeyCtrl && io.MouseWheel != 0) {
    value += std::copysign(step, io.MouseWheel);
    moved = true;
  }
  if (moved) value = std::clamp(std::round(value / step) * step, info.min, info.max);
  return value != before;
}

Edit edit_number(const SettingInfo& info, bool whole, const std::string& shown, float width) {
  const std::optional<double> known = parse_real(shown, 0);
  double value = known.value_or(info.name.ends_with("_max") ? info.slider_max : info.slider_min);
  const float box = em(5.8F);
  bool changed = slide(value, info, whole, std::max(em(), width - box - ImGui::GetStyle().ItemSpacing.x));
  ImGui::SameLine();
  if (!known && !changed) return text_box("##number", "", box, "default");
  changed = number_box("##number", value, unit_symbol(info.unit), info.min, info.max, box) || changed;
  return changed ? Edit(fmt::format("{:.10g}", whole ? std::round(value) : value + 0.0)) : std::nullopt;
}

Edit edit_choice(std::string_view syntax, std::string_view shown, float width) {
  std::vector<std::string_view> names;
  for (std::size_t from = 0; from <= syntax.size(); from += names.back().size() + 1) {
    names.push_back(syntax.substr(from, syntax.find('|', from) - from));
  }
  auto chosen = static_cast<std::size_t>(std::find(names.begin(), names.end(), shown) - names.begin());
  return choice("##choice", chosen, names, width) ? Edit(names[chosen]) : std::nullopt;
}

Edit edit_axis(const Axis& shown, float width) {
  constexpr double farthest = 1e5;
  const float box = (width - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
  Axis axis = shown;
  double count = axis.count;
  bool changed = number_box("##first", axis.first, "", -farthest, farthest, box);
  ImGui::SameLine();
  changed = number_box("##last", axis.last, "", -farthest, farthest, box) || changed;
  ImGui::SameLine();
  changed = number_box("##count", count, "", 1, max_voxels, box) || changed;
  if (!changed) return std::nullopt;

  // One box changes at a time, so the others follow where a single position becomes a range, or the reverse.
  axis.count = static_cast<int>(count);
  if (axis.count == 1 && shown.count > 1) return fmt::format("{:.10g}", (axis.first + axis.last) / 2);
  if (axis.count == 1 && axis.last == shown.last) return fmt::format("{:.10g}", axis.first);
  if (axis.count == 1) axis.count = 32;
  if (axis.first == axis.last) axis = {axis.first - 5, axis.last + 5, axis.count};
  return fmt::format("{:.10g}:{:.10g}:{}", axis.first, axis.last, axis.count);
}

}  // namespace

std::string label_of(const SettingText& setting) {
  if (setting.type == SettingType::axis && setting.info.name.size() == 1)
    return fmt::format("{} ({}), points", setting.info.name, setting.info.unit);
  std::string label(setting.info.name.substr(setting.stage ? setting.stage->name.size() + 1 : 0));
  std::replace(label.begin(), label.end(), '_', label.starts_with("f_") ? '-' : ' ');
  label.front() = static_cast<char>(std::toupper(label.front()));
  return setting.type == SettingType::axis ? fmt::format("{} ({})", label, unit_symbol(setting.info.unit))
                                           : label;
}

SettingsForm::SettingsForm(Workspace& workspace) : workspace_(workspace) {
  // A medium has widgets of its own, and a map's text would take long.
  const auto without_medium = [](Settings all) {
    all.beamform.medium.reset();
    return all;
  };
  const Settings settings = without_medium(workspace.settings());
  const std::vector<SettingText> defaults = settings_as_text(window_defaults(defaults_of(settings).stages));
  const std::vector<SettingText> resolved = settings_as_text(without_medium(workspace.resolved_settings()));
  for (const SettingText& setting : settings_as_text(settings)) {
    const std::size_t i = rows_.size();
    const bool chosen =
        !setting.stage &&
        (setting.is_automatic() || (setting.info.name == "sound_speed" && setting.value == autofocus_text));
    rows_.push_back({setting, chosen ? resolved[i].value : setting.value, defaults[i].value});
  }
}

SettingsForm::Row& SettingsForm::find(std::string_view name) {
  const auto found =
      std::find_if(rows_.begin(), rows_.end(), [&](const Row& row) { return row.setting.info.name == name; });
  return rows_.at(found - rows_.begin());
}

void SettingsForm::rows(Names names) {
  for (const std::string_view name : names) draw(find(name), edit);
}

void SettingsForm::row(std::string_view name, double slider_min, double slider_max) {
  Row& found = find(name);
  found.setting.info.slider_min = slider_min;
  found.setting.info.slider_max = slider_max;
  draw(found, edit);
}

void SettingsForm::count_row(std::string_view name, int min, int max) {
  find(name).setting.info.min = min;
  find(name).setting.info.max = max;
  row(name, min, max);
}

void SettingsForm::row(std::string_view name, const std::vector<int>& choices) {
  std::string syntax;
  for (const int number : choices) syntax += fmt::format("{}{}", syntax.empty() ? "" : "|", number);
  draw(find(name), [&](const Row& row, float width) { return edit_choice(syntax, row.shown, width); });
}

void SettingsForm::skip(Names names) {
  for (const std::string_view name : names) find(name).done = true;
}

void SettingsForm::remaining_rows(std::string_view group) {
  for (Row& row : rows_) {
    if (!row.done && !row.setting.stage && row.setting.group == group) draw(row, edit);
  }
}

void SettingsForm::stage_rows(std::string_view stage) {
  for (Row& row : rows_) {
    if (row.setting.stage && row.setting.group == stage) draw(row, edit);
  }
}

bool SettingsForm::found_rows(std::string_view words) {
  // These are drawn with the mouse.
  skip({"medium", "distance_marks", "region_marks", "rectangle_marks"});
  bool any = false;
  for (const bool with_help : {false, true}) {
    for (Row& row : rows_) {
      const SettingInfo& info = row.setting.info;
      if (row.done || !holds_all(fmt::format("{} {}", info.name, with_help ? info.help : ""), words))
        continue;
      draw(row, edit);
      paragraph(info.help, colours::dim);
      any = true;
    }
  }
  return any;
}

void SettingsForm::draw(Row& row, const Editor& editor) {
  const SettingText& setting = row.setting;
  row.done = true;
  ImGui::PushID(setting.info.name.data(), setting.info.name.data() + setting.info.name.size());
  form_label(label_of(setting), fmt::format("{}\n{}{}", setting.info.help,
                                            setting.stage ? fmt::format("--set {}=", setting.info.name)
                                                          : flag_of(setting.info.name) + " ",
                                            setting.syntax));
  const float button = ImGui::GetFrameHeight();
  const float width = ImGui::GetContentRegionAvail().x - button - ImGui::GetStyle().ItemSpacing.x;
  const float button_column = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - button;

  ImGui::PushStyleColor(ImGuiCol_Text, setting.is_automatic() ? colours::automatic : colours::text);
  Edit edited = editor(row, width);
  ImGui::PopStyleColor();
  if (setting.value != row.initial) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(button_column);
    if (ImGui::Button("↺", {button, button})) edited = row.initial;
    tooltip(row.initial == automatic_text ? "Let glbeam choose" : "Back to the default");
  }
  ImGui::PopID();
  if (edited) workspace_.set(setting.info.name, *edited);
}

std::optional<std::string> SettingsForm::edit(const Row& row, float width) {
  const SettingText& setting = row.setting;
  switch (setting.type) {
    case SettingType::boolean: {
      bool on = row.shown == "true";
      return ImGui::Checkbox("##on", &on) ? Edit(on ? "true" : "false") : std::nullopt;
    }
    case SettingType::integer:
    case SettingType::real:
      return edit_number(setting.info, setting.type == SettingType::integer, row.shown, width);
    case SettingType::choice:
      return edit_choice(setting.syntax, row.shown, width);
    case SettingType::axis:
      if (const auto axis = parse_axis(row.shown, 0)) return edit_axis(*axis, width);
      break;
    default:
      break;
  }
  const Edit typed = text_box("##text", setting.value == row.initial ? "" : setting.value, width,
                              setting.type == SettingType::list || setting.type == SettingType::text
                                  ? "none"
                                  : setting.syntax.c_str());
  return typed && typed->empty() ? row.initial : typed;
}

}  // namespace glbeam::ui
