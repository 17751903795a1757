#include "core/stages/doppler/xdoppler_stage.hpp"

namespace glbeam {

std::array<Recipe, 2> orientations_of(const Recipe& recipe) {
  std::array<Recipe, 2> halves{recipe, recipe};
  for (Recipe& half : halves) half.groups.clear();
  const Vec3 first_axis = recipe.groups.front().receivers.front().axis;
  for (const Group& group : recipe.groups) {
    for (std::size_t half = 0; half < halves.size(); ++half) {
      Group part = group;
      std::erase_if(part.receivers, [&](const Receiver& receiver) {
        if (receiver.axis == Vec3(0))
          throw InputError(
              "the mode xdoppler needs a row-column probe whose lines receive, as with plane waves");
        return (std::abs(glm::dot(receiver.axis, first_axis)) > 0.5) != (half == 0);
      });
      if (!part.receivers.empty()) halves.at(half).groups.push_back(std::move(part));
    }
  }
  if (halves[1].groups.empty())
    throw InputError("the mode xdoppler needs events that the rows hear and events that the columns hear");
  return halves;
}

bool XDopplerStage::compute(std::size_t first_frame, const Progress& progress) {
  const auto [first, second] = orientations_of(job_.recipe);
  const auto add = [](PageSteps& steps, const Page& page, const std::vector<Operand>& halves) {
    for (const Operand& half : halves) steps.project(page, half);
    steps.correlate(page, halves[0], halves[1], power_image, true);
  };
  return correlate({first, second}, 2, first_frame, add, progress);
}

}  // namespace glbeam
