// To add a panel, write its file and give it a line in each of the two lists here.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/ui/workspace.hpp"

namespace glbeam::ui {

struct Panel {
  enum class Place { sidebar, sidebar_folded, drawer };

  [[nodiscard]] bool applies(Workspace& workspace) const { return !shown || shown(workspace); }

  std::string title;
  Place place = Place::sidebar;
  /// Called in each frame in which it is open. It may keep state in its closure.
  std::function<void(Workspace&)> draw;
  std::string key;                                ///< Opens and closes a panel of the drawer.
  std::function<bool(Workspace&)> shown;          ///< Always, if empty.
  std::function<std::string(Workspace&)> remark;  ///< For its heading, where it shows while it is folded.
};

Panel live_panel();
Panel stages_panel();
Panel beamforming_panel();
Panel doppler_panel();
Panel localization_panel();
Panel autofocus_panel();
Panel medium_panel();
Panel display_panel();
Panel view_panel();
Panel source_panel();
Panel export_panel();
Panel measure_panel();
Panel targets_panel();
Panel time_panel();
Panel channel_panel();
Panel passes_panel();

inline std::vector<Panel> make_panels() {
  return {
      live_panel(),          //
      stages_panel(),        //
      beamforming_panel(),   //
      doppler_panel(),       //
      localization_panel(),  //
      display_panel(),       //
      view_panel(),          //
      autofocus_panel(),     //
      medium_panel(),        //
      source_panel(),        //
      export_panel(),        //
      measure_panel(),       //
      targets_panel(),       //
      channel_panel(),       //
      passes_panel(),        //
      time_panel(),          //
  };
}

}  // namespace glbeam::ui
