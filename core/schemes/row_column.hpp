// Row-column and bias-switchable (TOBE) arrays, described as their scanners describe them.
#pragma once

#include <array>
#include <cmath>
#include <glm/mat4x4.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/acquisition.hpp"

namespace glbeam {

/// Numbered as in `.bp` files, and up to HERO-PA as in the client library. RACES and the EPIC kinds have no
/// known physics.
enum class RowColumnScheme {
  forces,
  uforces,
  hercules,
  vls,
  tpw,
  uhercules,
  races,
  epic_forces,
  epic_uforces,
  epic_uhercules,
  flash,
  hero_pa,
  hexdoppler,
  xdoppler
};

/// Throws an InputError for a number that names no scheme.
RowColumnScheme row_column_scheme(int number);
std::string_view scheme_name(RowColumnScheme scheme);

/// Rows run along x and resolve y; columns run along y and resolve x.
enum class Lines { none, rows, columns };

/// What one event fires and which lines listen. The wave is given in world coordinates, across the transmit
/// lines.
struct RowColumnEvent {
  Lines transmit = Lines::rows;
  Lines receive = Lines::columns;
  double angle = 0;         ///< Of a plane wave, in radians from z.
  double depth = HUGE_VAL;  ///< Of the line focus: negative if diverging, infinite for a plane wave.
  double offset = 0;        ///< Lateral position of the line focus.

  /// From a byte 16 * transmit + receive. Throws an InputError for any other.
  void set_orientation(int byte);
  [[nodiscard]] int orientation() const {
    return 16 * static_cast<int>(transmit) + static_cast<int>(receive);
  }

  /// From a focus at a signed `distance` from the origin, in the direction `degrees` from z.
  void set_polar_focus(double degrees, double distance);
};

/// The columns or the rows of an array.
struct Side {
  int lines = 0;
  int first_channel = 0;  ///< Of line 0; the others follow.
};

struct RowColumn {
  RowColumnScheme scheme = RowColumnScheme::forces;
  RawLayout raw;                   ///< `row_column_layout` gives the scanners' own.
  Decode code = Decode::hadamard;  ///< Each half of HEXDoppler has a code of its own.
  double sampling_frequency = 0;
  double demodulation_frequency = 0;  ///< Complex samples are analytic RF if this is 0.
  /// 2X sampling: real samples come in pairs a quarter of a demodulation period apart.
  bool quadrature_pairs = false;
  Pulse pulse;  ///< What was sent, if known; see `sine_pulse` and `chirp_pulse`.
  double sound_speed = 1540;
  /// After the first sample, when the centre of the pulse is at the origin (plane waves), at the line focus,
  /// at the firing line (FORCES), or when the laser fires.
  double time_offset = 0;
  std::optional<double> frame_rate;

  /// From world to transducer coordinates, in which element 0 is at the origin; see `centered_transform`.
  glm::dmat4 transform{1};
  std::array<double, 2> pitch{};  ///< Along x and y.
  /// The columns and the rows. Without this, the channels are the lines that receive, whichever those are.
  std::optional<std::array<Side, 2>> sides;

  std::vector<RowColumnEvent> events{1};  ///< One for each event, or one for all.
  std::vector<int> sparse_elements;       ///< Entry k is the line of decoded event k + 1.
  int readi_groups = 1;                   ///< FORCES sent as this many frames,
  int readi_group = 0;                    ///< of which this is one.
  /// HEXDoppler: how many adjacent columns, and rows, share a bias. With 0, the bins cover the side.
  std::array<int, 2> bin_lines{};
};

/// Each of `stored_channels` holds its events back to back, then padding up to `channel_samples`.
RawLayout row_column_layout(SampleKind kind, bool complex, int channels, int events, int samples,
                            std::size_t channel_samples, std::size_t stored_channels,
                            Contrast contrast = Contrast::none);

/// Puts the world's origin in the middle of `columns` x `rows` elements.
glm::dmat4 centered_transform(int columns, int rows, const std::array<double, 2>& pitch);

/// Throws an InputError that names what is inconsistent. The result is validated.
Acquisition row_column_acquisition(const RowColumn& description);

}  // namespace glbeam
