#pragma once

#include <string>
#include <vector>

#include "core/model/image.hpp"
#include "core/model/recipe.hpp"
#include "core/settings/frame_selection.hpp"

namespace glbeam {

/// What is done with an ensemble of beamformed frames, with nothing left to choose.
struct DopplerRecipe {
  Mode mode = Mode::power;
  int frames = 2;
  ClutterFilter filter = ClutterFilter::none;
  int cutoff = 0;                  ///< How many components are removed.
  double velocity_per_radian = 0;  ///< Of phase from one frame to the next; 0 unless the mode is velocity.
  bool auto_cutoff = false;        ///< In place of `cutoff`.
  std::optional<int> upper_cutoff;
  double high_pass = 0;  ///< The Butterworth filter's corner, in cycles a frame.
  int order = 0;
  double frame_rate = 0;  ///< 0 unless it has an effect.

  /// How many vectors its filter may subtract.
  [[nodiscard]] int most_vectors() const {
    return auto_cutoff || upper_cutoff || filter == ClutterFilter::butterworth ? frames : cutoff;
  }
  bool operator==(const DopplerRecipe&) const = default;
};

/// For settings that use ensembles. Throws an InputError if they do not suit the acquisition.
DopplerRecipe resolve_doppler(const Acquisition& acquisition, const Settings& settings, const Recipe& recipe,
                              const FrameSelection& selection);

/// `settings` with the automatic choices of beamforming and Doppler written in.
Settings resolved_settings(const Acquisition& acquisition, const Settings& settings,
                           const FrameSelection& selection);

/// What the user should be told: frames that are left over, and settings that have no effect.
std::vector<std::string> doppler_notes(const Settings& all, const FrameSelection& selection);

}  // namespace glbeam
