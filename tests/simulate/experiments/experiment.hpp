// Point targets, as the simulator records them and as the beamformer is told of them.
#pragma once

#include <functional>
#include <ostream>
#include <string>

#include "core/model/recipe.hpp"
#include "core/settings/settings.hpp"
#include "core/simulate/rig.hpp"
#include "core/stages/beamform/reference.hpp"

namespace glbeam::test {

inline constexpr double mm = 1e-3;
inline constexpr double degrees = pi / 180;
inline constexpr double speed = 1540;
inline constexpr double frequency = 5e6;
inline constexpr double wavelength = speed / frequency;

struct Experiment {
  [[nodiscard]] std::vector<std::byte> record() const;

  Acquisition acquisition;
  simulate::Rig rig;
  std::vector<Vec3> targets;
};

/// A centred array of 0.3 mm pitch and as many rows as `channels`, with float RF at 20 MHz.
RowColumn array_of(RowColumnScheme scheme, int channels, int events, int samples = 512);

/// By default the array is square.
Experiment row_column_experiment(const RowColumn& description, std::vector<Vec3> targets,
                                 std::optional<std::array<int, 2>> lines = std::nullopt);

/// One event: what the elements do, and the wave that the beamformer is told of.
struct Firing {
  simulate::FiringTimes times;
  Transmit wave;
};

Firing plane_firing(const Probe& probe, const Vec3& direction);
Firing source_firing(const Probe& probe, const Vec3& source, int first = 0, int count = 1 << 20);
Firing element_firing(const Probe& probe, int element);

/// Float RF at 20 MHz, until `change` says otherwise.
Experiment probe_experiment(const Probe& probe, const std::vector<Firing>& events, std::vector<Vec3> targets,
                            const std::function<void(Acquisition&)>& change = {});

/// Every scheme and probe.
struct NamedExperiment {
  std::string name;
  std::function<Experiment()> make;
};
const std::vector<NamedExperiment>& all_experiments();
Experiment experiment_named(const std::string& name);
inline std::ostream& operator<<(std::ostream& out, const NamedExperiment& experiment) {
  return out << experiment.name;
}

/// The float64 reference's image, at any point.
class Imager {
 public:
  Imager(const Acquisition& acquisition, std::span<const std::byte> frame,
         const BeamformSettings& settings = {});
  explicit Imager(const Experiment& experiment, const BeamformSettings& settings = {})
      : Imager(experiment.acquisition, experiment.record(), settings) {}

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] Complex at(const Vec3& point) const { return reference::beamform(recipe_, traces_, point); }
  [[nodiscard]] double magnitude(const Vec3& point) const { return std::abs(at(point)); }

  /// The top of the strongest lobe within three wavelengths in depth. It moves along the axes of the recipe's
  /// grid.
  [[nodiscard]] Vec3 peak_near(const Vec3& point) const;
  [[nodiscard]] double peak_magnitude(const Vec3& point) const { return magnitude(peak_near(point)); }

 private:
  Recipe recipe_;
  reference::Traces traces_;
};

/// The full width at half the height that `profile` has at 0.
double half_height_width(const std::function<double(double offset)>& profile);

inline double decibels(double ratio) { return 20 * std::log10(ratio); }

}  // namespace glbeam::test
