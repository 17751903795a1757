#include "core/runner/image_doubt.hpp"

#include <cmath>

#include "core/engine/sharpness.hpp"

namespace glbeam {

std::optional<std::string> image_doubt(gl::Programs& programs, const Engine& engine, const Recipe& recipe) {
  const double level = std::pow(measure_sharpness(programs, engine.image()), 0.25);
  if (!(level > 0)) {
    return "the image is zero everywhere: the region lies outside what was recorded or what the elements "
           "face, "
           "the samples hold no echo, or a huge stray sample calls for full precision";
  }
  if (recipe.precision != Precision::fast || !engine.plan().chunks.front().peak) return std::nullopt;
  // Half floats leave each trace a noise of about 3e-10 of the largest sample. This is 60 dB above its sum.
  const double faintest = 3e-7 * engine.largest_sample() * std::sqrt(recipe.raw.channels * recipe.raw.events);
  if (level >= faintest) return std::nullopt;
  return "the largest sample is so far above this image that fast precision blurs it; use full precision";
}

}  // namespace glbeam
