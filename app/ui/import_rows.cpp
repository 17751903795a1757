#include "app/ui/import_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"

namespace glbeam::ui {
namespace {

std::string array_label(const io::ListedArray& array) {
  const std::string name = array.name.empty() ? "the file" : array.name;
  if (array.numbers.size() == 1) return fmt::format("{} = {:g}", name, array.numbers.front());
  if (array.numbers.empty()) return fmt::format("{}: {}", name, array.format.text());
  const auto [least, most] = std::ranges::minmax(array.numbers);
  return fmt::format("{}: {}, {:.4g} to {:.4g}", name, array.format.text(), least, most);
}

std::optional<std::string> choose_word(const std::vector<std::string_view>& words, std::string_view shown) {
  auto chosen = static_cast<std::size_t>(std::ranges::find(words, shown) - words.begin());
  if (!choice("##word", chosen, words, -FLT_MIN, "choose")) return std::nullopt;
  return std::string(words[chosen]);
}

void draw_samples_row(io::Draft& draft) {
  const std::vector<io::ListedArray>& arrays = draft.survey().arrays;
  form_label("Channel data", "The array that holds the samples.");
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (!ImGui::BeginCombo("##samples", arrays.at(draft.samples()).name.c_str(), ImGuiComboFlags_HeightLarge))
    return;
  for (std::size_t array = 0; array < arrays.size(); ++array) {
    if (arrays[array].numbers.size() != 1 &&
        selectable_text(array_label(arrays[array]), array == draft.samples()))
      draft.choose_samples(array);
  }
  ImGui::EndCombo();
}

void draw_axis_rows(io::Draft& draft) {
  const std::vector<double> lengths = draft.lengths();
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    ImGui::PushID(static_cast<int>(axis));
    form_label(lengths[axis] < 0 ? "Open axis" : fmt::format("Axis of {:.0f}", lengths[axis]),
               "What it counts; at first a guess. An event is one firing, and iq is I and Q.");
    if (const auto counts =
            choose_word({"sample", "channel", "event", "frame", "iq", "acquisition"}, draft.axes().at(axis)))
      draft.set_axis(axis, *counts);
    ImGui::PopID();
  }
}

void draw_array_picker(io::Draft& draft, const io::DraftKey& key) {
  const std::vector<io::ListedArray>& arrays = draft.survey().arrays;
  std::vector<std::size_t> suitable;
  for (std::size_t array = 0; array < arrays.size(); ++array) {
    if (draft.suits(key, array)) suitable.push_back(array);
  }
  if (suitable.empty()) return;
  ImGui::SameLine();
  const bool open = ImGui::BeginCombo(
      "##arrays", "",
      ImGuiComboFlags_NoPreview | ImGuiComboFlags_HeightLarge | ImGuiComboFlags_PopupAlignLeft);
  if (!open) return tooltip("Take it from the file");
  for (const std::size_t array : suitable) {
    if (selectable_text(array_label(arrays[array]), draft.value(key).array == array))
      draft.take_from(key, array);
  }
  if (draft.value(key).array && selectable_text("Type it")) draft.set(key, {});
  ImGui::EndCombo();
}

void draw_number_row(io::Draft& draft, const io::DraftKey& key) {
  io::Draft::Value value = draft.value(key);
  const float unit_width = em(4.8F);
  const float unit_column = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - unit_width;
  const float width =
      unit_column - ImGui::GetCursorPosX() - ImGui::GetFrameHeight() - 2 * ImGui::GetStyle().ItemSpacing.x;
  if (value.array) {
    const io::ListedArray& array = draft.survey().arrays.at(*value.array);
    std::string name = array.name.substr(array.name.find_last_of('/') + 1);
    if (array.numbers.size() == 1) name += fmt::format(" = {:.4g}", array.numbers.front());
    ImGui::SetNextItemWidth(width);
    ImGui::InputText("##array", name.data(), name.size() + 1, ImGuiInputTextFlags_ReadOnly);
    tooltip(array_label(array));
  } else {
    const std::string hint = !key.required ? "optional" : std::string(key.stand_in) + "?";
    if (const auto typed = text_box("##typed", value.typed, width, hint.c_str())) draft.set(key, {*typed});
  }
  draw_array_picker(draft, key);
  if (key.units.empty()) return;
  ImGui::SameLine();
  ImGui::SetCursorPosX(unit_column);
  if (!value.array) return text(key.units.front().symbol, colours::label);
  std::vector<std::string_view> symbols(key.units.size());
  std::ranges::transform(key.units, symbols.begin(), &io::DraftUnit::symbol);
  if (choice("##unit", value.unit, symbols, unit_width)) draft.set(key, value);
  tooltip("The unit in which the file has it; at first a guess");
}

void draw_key_row(io::Draft& draft, const io::DraftKey& key) {
  ImGui::PushID(fmt::format("{}.{}", key.table, key.name).c_str());
  form_label(key.label, fmt::format("{}\n[{}] {}", key.help, key.table, key.name));
  if (key.kind != io::DraftKey::Kind::word) {
    draw_number_row(draft, key);
  } else if (const auto word = choose_word(key.words, draft.value(key).typed)) {
    draft.set(key, {*word});
  }
  ImGui::PopID();
}

}  // namespace

void draw_survey(const io::Survey& survey) {
  if (survey.is_raw)
    return paragraph("This is no MAT, HDF5 or NumPy file, so it is taken for raw numbers.", colours::label);
  text("The file holds:", colours::dim);
  for (const io::ListedArray& array : survey.arrays) text(array_label(array), colours::label);
}

void draw_import_rows(io::Draft& draft) {
  if (draft.survey().arrays.size() > 1) draw_samples_row(draft);
  if (!draft.survey().is_raw) draw_axis_rows(draft);
  std::string_view table = "data";
  for (const io::DraftKey& key : draft.keys()) {
    if (std::exchange(table, key.table) != key.table) {
      ImGui::Separator();
      text(table == "timing" ? "Timing" : table == "probe" ? "Probe" : "Transmit", colours::dim);
    }
    draw_key_row(draft, key);
    if (key.name == "shape") draw_axis_rows(draft);
  }
}

}  // namespace glbeam::ui
