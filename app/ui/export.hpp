// Files and commands made from the active view.
#pragma once

#include "app/ui/workspace.hpp"

namespace glbeam::ui {

/// Asks for a file name, and writes there what `glbeam capture` would with the copied command.
void export_view(Workspace& workspace);
void copy_capture_command(Workspace& workspace);

void save_settings(Workspace& workspace);
void load_settings(Workspace& workspace);

/// Where a dialog starts: beside the source, with its name and this ending.
std::filesystem::path suggested_path(const Workspace& workspace, std::string_view ending);

/// The same for something made from the source. Throws if that is only the import form's preview.
std::filesystem::path path_to_save(const Workspace& workspace, std::string_view ending);

}  // namespace glbeam::ui
