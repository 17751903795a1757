#include "core/stages/autofocus/stage.hpp"

#include "core/schemes/coverage.hpp"
#include "core/schemes/refraction.hpp"
#include "core/schemes/resolve.hpp"

namespace glbeam {
namespace {

/// The speed that is searched, and the region by which it is judged.
class SearchedSpeed {
 public:
  explicit SearchedSpeed(const Job& job)
      : job_(job),
        medium_(stated_medium(job.source->acquisition(), job.settings.beamform)),
        start_(job.recipe) {
    const std::optional<int>& chosen = job.settings.beamform.focus_layer;
    if (medium_.map) throw InputError("autofocus can search a layer's sound speed, but not a map's");
    if (chosen >= std::ssize(medium_.layers))
      throw InputError("focus_layer is {}, counted from 0, and the medium has {} layers", *chosen,
                       medium_.layers.size());
    if (medium_.empty()) return;
    layer_ = chosen.value_or(static_cast<int>(medium_.layers.size()) - 1);
    const Refraction& refraction = job.recipe.refraction.value();
    const auto is_shear = [](const Way& way) { return way.shear && way.shear_after_wall.value_or(true); };
    shear_ = is_shear(refraction.path.there) && is_shear(refraction.path.back) &&
             refraction.medium.layers[layer_ + refraction.lens_layers].shear_speed;
    const Layer& layer = medium_.layers[layer_];
    start_.sound_speed = shear_ ? layer.shear_speed.value() : layer.sound_speed;
    keep_below_surface();
  }

  /// With that speed as its own, and its depths counted from the layer's top.
  [[nodiscard]] const Recipe& start() const { return start_; }

  [[nodiscard]] BeamformSettings settings_at(double speed) const {
    BeamformSettings settings = job_.settings.beamform;
    if (medium_.empty()) {
      settings.sound_speed = speed;
      return settings;
    }
    Layer& layer = settings.medium.emplace(medium_).layers[layer_];
    (shear_ ? layer.shear_speed.value() : layer.sound_speed) = speed;
    return settings;
  }

  /// The transmits change too, if the source states them as element delays.
  [[nodiscard]] Recipe recipe_of(Recipe trial) const {
    const double stretch = trial.sound_speed / start_.sound_speed;
    trial.grid.origin.z += top_;
    if (layer_ + 1 < std::ssize(medium_.layers)) {
      // What lies below the layer is not stretched, but reached sooner.
      const double thickness =
          depth_at(medium_.layers[layer_].bottom.value(), trial.grid.origin.x + trial.grid.edges[0].x / 2) -
          top_;
      trial.grid.origin.z =
          top_ + (trial.grid.origin.z - top_) / stretch +
          thickness * (1 - 1 / stretch) * imaged_sound_speed(job_.recipe) / start_.sound_speed;
      for (Vec3& edge : trial.grid.edges) edge.z /= stretch;
    }
    Recipe resolved = resolve(job_.source->acquisition(), settings_at(trial.sound_speed), trial.grid);
    trial.sound_speed = resolved.sound_speed;
    trial.groups = std::move(resolved.groups);
    trial.refraction = std::move(resolved.refraction);
    return trial;
  }

 private:
  // The echoes of the last surfaces are bright at any speed, and would drown the rest.
  void keep_below_surface() {
    if (medium_.layers.size() < 2 && !medium_.layers.back().bottom) return;
    auto [low, high] = bounds(job_.recipe.grid);
    const Surface last =
        medium_.layers.size() > 1 ? medium_.layers[medium_.layers.size() - 2].bottom.value() : Surface{};
    const double middle = (low.x + high.x) / 2;
    const double margin = nearest_wavelengths * medium_.layers.back().sound_speed / job_.center_frequency();
    low.z = std::max({low.z, depth_at(last, low.x) + margin, depth_at(last, middle) + margin,
                      depth_at(last, high.x) + margin});
    if (const std::optional<Surface>& wall = medium_.layers.back().bottom)
      high.z = std::min({high.z, depth_at(*wall, low.x) - margin, depth_at(*wall, high.x) - margin});
    if (low.z >= high.z)
      throw InputError("autofocus needs a region that reaches well into the medium's last layer");
    if (layer_ > 0) top_ = depth_at(medium_.layers[layer_ - 1].bottom.value(), middle);
    const auto axis = [](double first, double end) { return Axis{first, end, end - first > 1e-9 ? 2 : 1}; };
    start_.grid =
        Grid::from_axes(axis(low.x, high.x), axis(low.y, high.y), axis(low.z - top_, high.z - top_));
  }

  const Job& job_;
  Medium medium_;
  Recipe start_;
  int layer_ = 0;
  bool shear_ = false;
  double top_ = 0;
};

}  // namespace

void AutofocusStage::check(const Job& job) const { static_cast<void>(SearchedSpeed(job)); }

std::optional<SearchStage::Found> AutofocusStage::search(const Job& job, const Progress& progress) {
  const SearchedSpeed searched(job);
  const auto meter = [&](const Recipe& trial, double done) {
    return sharpness_by(searched.recipe_of(trial), held_at(progress, done));
  };
  const std::optional<FocusCurve> curve = search_focus(searched.start(), job.center_frequency(), meter);
  if (!curve) return std::nullopt;
  Found found{curve->optimum ? searched.settings_at(*curve->optimum) : job.settings.beamform,
              {.details = {*curve}}};
  if (auto note = focus_note(*curve, curve->optimum.value_or(searched.start().sound_speed)))
    found.report.notes.push_back(std::move(*note));
  return found;
}

}  // namespace glbeam
