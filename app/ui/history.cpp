#include "app/ui/history.hpp"

#include <algorithm>
#include <utility>

namespace glbeam::ui {

void History::record(const State& state, bool by_wheel) {
  constexpr std::size_t most_steps = 200;
  // An earlier state would bring back a stage whose file has changed since.
  if (states_.empty() || !std::ranges::equal(states_[present_].settings.stages, state.settings.stages, {},
                                             &UserStage::definition, &UserStage::definition)) {
    states_ = {state};
    present_ = 0;
    by_wheel_ = false;
  }
  State& present = states_[present_];
  // The other layout follows from a step, once its image has come, and is none itself.
  if (std::exchange(present.volume, state.volume) != state.volume) present.displays = state.displays;
  // Views that follow each other may have adjusted what was brought back.
  if (std::exchange(moved_, false)) present = state;
  if (present == state) return;
  const bool continues = std::exchange(by_wheel_, by_wheel) && by_wheel;
  states_.resize(continues ? present_ : present_ + 1);
  states_.push_back(state);
  if (states_.size() > most_steps) states_.erase(states_.begin());
  present_ = states_.size() - 1;
}

const History::State* History::move(int steps) {
  if (present_ + steps >= states_.size()) return nullptr;
  by_wheel_ = false;
  moved_ = true;
  return &states_[present_ += steps];
}

}  // namespace glbeam::ui
