#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "app/ui/workspace.hpp"
#include "core/settings/settings_text.hpp"

namespace glbeam::ui {

/// "Sound speed" for "sound_speed".
std::string label_of(const SettingText& setting);

/// Rows of widgets, made from the settings' declarations. A value that glbeam chose is tinted.
class SettingsForm {
 public:
  using Names = std::initializer_list<std::string_view>;

  explicit SettingsForm(Workspace& workspace);

  void rows(Names names);
  /// A number whose slider covers this range, in the setting's unit.
  void row(std::string_view name, double slider_min, double slider_max);
  /// A whole number that is kept within this range.
  void count_row(std::string_view name, int min, int max);
  /// A number that can only be one of these.
  void row(std::string_view name, const std::vector<int>& choices);
  /// Keeps these out of `remaining_rows`.
  void skip(Names names);
  /// Those of a group that have had no row yet, so that a new setting needs no line here.
  void remaining_rows(std::string_view group);
  /// Those of a user's stage.
  void stage_rows(std::string_view stage);
  /// Those whose name holds all of the words, and then those whose help does. False if there are none.
  bool found_rows(std::string_view words);

 private:
  struct Row {
    SettingText setting;
    std::string shown;  ///< Its value, or what was chosen for it.
    std::string initial;
    bool done = false;
  };
  /// Draws the value within a width, and gives its new text if the user changed it.
  using Editor = std::function<std::optional<std::string>(const Row&, float width)>;

  Row& find(std::string_view name);
  void draw(Row& row, const Editor& editor);
  static std::optional<std::string> edit(const Row& row, float width);

  Workspace& workspace_;
  std::vector<Row> rows_;
};

}  // namespace glbeam::ui
