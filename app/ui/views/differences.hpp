#pragma once

#include "app/ui/workspace.hpp"

namespace glbeam::ui {

/// What sets a picture apart from the frozen one, or a frozen one from the live one: its source's name, and
/// settings such as "Sound speed 1450 m/s". Nothing unless the other is in sight.
std::vector<std::string> differences_of(Workspace& workspace, const ViewPicture& picture);

}  // namespace glbeam::ui
