#include "core/model/recipe.hpp"

#include <algorithm>

namespace glbeam {

double mute_end(const Recipe& recipe, const Transmit& transmit, const Receiver& receiver) {
  // An element's wave runs along the probe in whatever lies there; another is timed by its delays.
  const bool runs_in_medium =
      recipe.refraction && transmit.wave != Wave::plane && transmit.source == transmit.origin;
  const double speed = runs_in_medium ? recipe.refraction->speed_at(transmit.origin, {}) : recipe.sound_speed;
  // Light makes no direct wave, but a laser's trigger is often heard at once.
  return arrival_time(transmit, receiver.position, speed) + recipe.mute.value().delay;
}

bool gives_real_images(const Recipe& recipe) {
  return !recipe.raw.complex && recipe.filter.shift == 0 &&
         std::ranges::all_of(recipe.filter.taps, [](const Complex& tap) { return tap.imag() == 0; });
}

double imaged_sound_speed(const Recipe& recipe, const Vec3& point) {
  if (!recipe.refraction) return recipe.sound_speed;
  const auto slowness = [&](const Way& way) { return 1 / recipe.refraction->speed_at(point, way); };
  return 2 / (slowness(recipe.refraction->path.there) + slowness(recipe.refraction->path.back));
}

double imaged_sound_speed(const Recipe& recipe) {
  if (!recipe.refraction) return recipe.sound_speed;
  const auto [low, high] = bounds(recipe.grid);
  return imaged_sound_speed(recipe, (low + high) / 2.0);
}

}  // namespace glbeam
