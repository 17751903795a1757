#pragma once

#include "core/gl/programs.hpp"
#include "core/settings/user_stage.hpp"

namespace glbeam {

/// Follows the files of users' stages.
class StageWatcher {
 public:
  /// `stages` as their files are now. Throws an InputError, for as long as it lasts, if one is broken.
  std::vector<UserStage> reloaded(const std::vector<UserStage>& stages, gl::Programs& programs);

 private:
  /// So that it is not compiled again at each look.
  std::optional<UserStage> broken_;
  std::string error_;
};

}  // namespace glbeam
