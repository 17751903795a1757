// What the automatic choices need to know of an acquisition's geometry. It takes time in proportion to the
// receivers and transmits, since it is made for every live frame.
#pragma once

#include <array>
#include <vector>

#include "core/schemes/aperture.hpp"

namespace glbeam {

/// Nearer than this, an image is mostly the transmit's own ringing.
inline constexpr double nearest_wavelengths = 4;

/// The distances from a point whose echoes the first and the last sample hold.
struct Ranges {
  double nearest = HUGE_VAL;
  double farthest = 0;
};

/// A line from the probe's face along which something was insonified and recorded.
struct Ray {
  Vec3 start{0};
  Vec3 direction{0};
  Ranges ranges;
  Vec3 receiver_axis{0};  ///< Of the lines that heard it; zero for points.
};

struct Coverage {
  Coverage(const Acquisition& covered, const Pulse& pulse);

  /// Where the probe touches something of another speed than the acquisition's. Call it once.
  void set_face_speed(double speed) { pitch_wavelengths *= acquisition.sound_speed / speed; }

  /// The axis and the sides of each beam.
  [[nodiscard]] std::vector<Ray> beam_rays() const;
  /// Whether the elements hear well from far aside, as a phased array's do.
  [[nodiscard]] bool has_fine_pitch() const { return pitch_wavelengths <= 0.6; }

  const Acquisition& acquisition;
  double wavelength;
  std::vector<const Transmit*> transmits;
  Probe elements;  ///< Each receiver once, and those senders that stand opposite a flat probe.
  Aperture aperture;
  double width;
  double pitch_wavelengths;
  bool flat = true;
  /// Whether the elements lie round what they image: a ring, a deep arc or bowl, or opposite panels.
  bool enclosing = false;
  Ranges ranges;  ///< Over all transmits.
};

/// Each receiver once, although many groups may hold it.
Probe receiving_elements(const Acquisition& acquisition);

}  // namespace glbeam
