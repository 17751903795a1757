#pragma once

#include "core/simulate/scene.hpp"

namespace glbeam::simulate {

/// Microbubbles in two pairs of vessels, each a third of a wavelength apart, under still tissue and noise.
std::unique_ptr<Source> open_bubbles_demo(const SceneRequest& request);

}  // namespace glbeam::simulate
