#pragma once

#include <string>
#include <vector>

#include "app/ui/panels.hpp"

namespace glbeam::ui {

/// A box to search in, and under it the panels that apply, or the settings that were found.
class Sidebar {
 public:
  void draw(Workspace& workspace, const std::vector<Panel>& panels);

 private:
  std::string search_;
};

}  // namespace glbeam::ui
