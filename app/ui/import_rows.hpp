#pragma once

#include "core/io/description/draft.hpp"

namespace glbeam::ui {

/// The import form's widgets: the array of samples, its axes, and each key that applies.
void draw_import_rows(io::Draft& draft);

/// What the file holds, a line for each array.
void draw_survey(const io::Survey& survey);

}  // namespace glbeam::ui
