#include "core/viewer/stage_watcher.hpp"

#include "core/model/error.hpp"
#include "core/settings/settings_text.hpp"
#include "core/stages/user/code.hpp"

namespace glbeam {

std::vector<UserStage> StageWatcher::reloaded(const std::vector<UserStage>& stages, gl::Programs& programs) {
  Settings settings;
  for (const UserStage& stage : stages) {
    const UserStage fresh = stage.reloaded();
    const bool changed = *fresh.definition != *stage.definition;
    if (changed && broken_ && *broken_->definition == *fresh.definition) throw InputError("{}", error_);
    try {
      if (changed) compile_stage(programs, fresh);
    } catch (const InputError& error) {
      broken_ = fresh;
      error_ = error.what();
      throw;
    }
    add_stage(settings, changed ? fresh : stage);
  }
  return settings.stages;
}

}  // namespace glbeam
