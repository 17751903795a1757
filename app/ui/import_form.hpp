#pragma once

#include "app/ui/workspace.hpp"
#include "core/io/description/draft.hpp"

namespace glbeam::ui {

/// Takes the sidebar's place for a file of no known format, and previews what is filled in.
class ImportForm {
 public:
  /// Opens for such a file, and closes for any other source.
  void update(Workspace& workspace);

  [[nodiscard]] bool is_open() const { return is_open_; }
  /// Whether the views show the file as it is described.
  [[nodiscard]] bool previews(const ViewerStatus& status) const;

  /// Whether it shows why the latest source did not open, so that no banner should.
  [[nodiscard]] bool explains_error(const Workspace& workspace) const;

  void draw(Workspace& workspace);
  /// In place of the views, where there is no preview.
  void draw_obstacle() const;

 private:
  void draw_foot(Workspace& workspace);
  void preview(Workspace& workspace);
  void save(Workspace& workspace);
  void cancel(Workspace& workspace);

  std::shared_ptr<const LoadedSource> unknown_;
  std::optional<io::Draft> draft_;  ///< It stays, for when the same file is opened again.
  bool is_open_ = false;
  std::string previewed_;
  std::string draft_error_;
  std::string preview_error_;
  std::function<void()> go_back_;
  std::size_t sources_before_ = 0;
};

}  // namespace glbeam::ui
