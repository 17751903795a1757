#include "app/ui/import_form.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/ui/import_rows.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/model/error.hpp"

namespace glbeam::ui {
namespace {

/// Nobody has seen the text whose line that is.
std::string_view without_line_number(std::string_view error) {
  return error.starts_with("line ") ? error.substr(error.find(": ") + 2) : error;
}

}  // namespace

void ImportForm::update(Workspace& workspace) {
  const ViewerStatus& status = workspace.status;
  if (std::exchange(sources_before_, status.sources_opened) != status.sources_opened &&
      status.spec.description.empty())
    is_open_ = false;
  if (std::exchange(unknown_, status.unknown) != status.unknown) {
    if (status.spec.description.empty()) go_back_ = workspace.bookmark();
    const io::Survey& survey = *unknown_->survey;
    if (!draft_ || draft_->survey().file != survey.file || draft_->survey().listing != survey.listing)
      draft_.emplace(survey);
    is_open_ = true;
    previewed_.clear();
    workspace.viewer.play(false);
  }
  if (!is_open_) return;
  if (!workspace.last_opened.description.empty()) preview_error_ = status.open_error;
  preview(workspace);
}

void ImportForm::preview(Workspace& workspace) {
  try {
    const std::string text = draft_->text();
    draft_error_.clear();
    if (std::exchange(previewed_, text) != text)
      workspace.open({.files = unknown_->order.spec.files, .description = text}, unknown_->order.settings);
  } catch (const InputError& error) {
    draft_error_ = error.what();
  }
}

bool ImportForm::previews(const ViewerStatus& status) const {
  return draft_error_.empty() && preview_error_.empty() && !status.spec.description.empty() &&
         status.spec.files == unknown_->order.spec.files;
}

bool ImportForm::explains_error(const Workspace& workspace) const {
  const std::string& error = workspace.status.open_error;
  return is_open_ && !error.empty() &&
         (error == unknown_->error || !workspace.last_opened.description.empty());
}

void ImportForm::draw(Workspace& workspace) {
  paragraph("Describe " + source_name(unknown_->order.spec), colours::text);
  tooltip(unknown_->error);
  ImGui::Separator();
  draw_import_rows(*draft_);
  ImGui::Separator();
  draw_foot(workspace);
}

void ImportForm::draw_foot(Workspace& workspace) {
  const std::vector<std::string_view> missing = draft_->missing();
  const ViewerStatus& status = workspace.status;
  ImGui::BeginDisabled(!missing.empty() || !previews(status) || status.spec.description != previewed_);
  if (ImGui::Button("Save and open…")) workspace.attempt([&] { save(workspace); });
  ImGui::EndDisabled();
  tooltip("Saves this as a description, which then opens like any recording");
  ImGui::SameLine();
  if (ImGui::Button("Cancel")) return cancel(workspace);
  if (!missing.empty()) {
    paragraph(
        fmt::format("Still to fill in: {}. Until then the preview may be wrong.", fmt::join(missing, ", ")),
        colours::warning);
  }
  if (!previews(status)) return;
  for (const std::string& note : status.source->acquisition().notes) paragraph(note, colours::label);
}

void ImportForm::draw_obstacle() const {
  const std::string& error = draft_error_.empty() ? preview_error_ : draft_error_;
  paragraph(error.empty() ? "Opening…" : without_line_number(error), colours::warning);
  ImGui::Spacing();
  draw_survey(draft_->survey());
}

void ImportForm::save(Workspace& workspace) {
  const auto chosen = [&workspace, order = unknown_->order, draft = *draft_](const FileDialog::Paths& paths) {
    io::PendingFile file(paths.front());
    file.append(draft.text(std::filesystem::absolute(paths.front()).parent_path()));
    file.commit();
    // It names the first of a series itself.
    std::vector<std::filesystem::path> files = order.spec.files;
    if (files.size() == 1) files.clear();
    files.insert(files.begin(), paths.front());
    workspace.open({.files = files}, order.settings);
  };
  // A description that has been opened is an input, and those are never replaced.
  std::filesystem::path name = std::filesystem::path(draft_->survey().file).replace_extension(".toml");
  for (int number = 2; std::filesystem::exists(name); ++number)
    name.replace_filename(fmt::format("{}-{}.toml", draft_->survey().file.stem().string(), number));
  workspace.dialog.save("Save the description", name, chosen);
}

void ImportForm::cancel(Workspace& workspace) {
  is_open_ = false;
  workspace.viewer.dismiss_open_error();
  workspace.attempt(go_back_);
}

}  // namespace glbeam::ui
