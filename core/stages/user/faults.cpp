#include "core/stages/user/faults.hpp"

#include "generated/user.hpp"

namespace glbeam {

const BufferRange& StageFaults::marks() {
  if (is_cleared_) return marks_;
  buffers_.assign({{marks_.buffer, enum_names(StageFault{}).size() * sizeof(int)}});
  is_cleared_ = executor_.run({Clear{marks_}});
  return marks_;
}

void StageFaults::report(const UserStage& stage, Report& report) const {
  if (!is_cleared_) return;
  const std::vector<int> marks = executor_.view(marks_).read<int>();
  const StageDefinition& definition = *stage.definition;
  if (marks.at(static_cast<std::size_t>(StageFault::beyond_reach)) != 0) {
    report.warnings.push_back(fmt::format(
        "the stage {} reads beyond its reach of {} voxels, and got nearer ones; declare more in {}",
        definition.name, definition.reach, definition.file.string()));
  }
  if (marks.at(static_cast<std::size_t>(StageFault::non_finite)) != 0) {
    report.warnings.push_back(
        fmt::format("the stage {} gives NaN or infinity, which pictures show as 0", definition.name));
  }
}

}  // namespace glbeam
