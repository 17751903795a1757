#pragma once

#include "core/io/read/listed_probe.hpp"

namespace glbeam::io::verasonics {

/// The Trans struct. An `aperture` is a multiplexer's, from 1; 0 where there is none.
class Transducer {
 public:
  Transducer(NodePtr trans, double sound_speed);

  [[nodiscard]] const ListedProbe& listed() const { return listed_; }
  [[nodiscard]] std::size_t size() const { return listed_.elements().size(); }
  [[nodiscard]] double frequency() const { return frequency_; }
  /// The upper end of Trans.Bandwidth; 0 if it is not stated.
  [[nodiscard]] double band_top() const;
  /// One way.
  [[nodiscard]] double lens_delay() const { return lens_delay_; }

  /// A value for each element, from a list over all of them or over the aperture's; 0 outside the aperture.
  [[nodiscard]] std::vector<double> spread(const std::vector<double>& values, std::size_t aperture,
                                           std::string_view field) const;

  /// Whether each element listens. `weights` may be empty.
  [[nodiscard]] std::vector<bool> listening(const std::vector<double>& weights, std::size_t aperture) const;

  /// Save scripts often keep just the probe's columns, in the order of its elements.
  [[nodiscard]] bool in_element_order(std::size_t aperture, std::size_t stored_columns) const;

  /// Which of `stored_columns` holds each element that listens.
  [[nodiscard]] std::vector<std::optional<std::size_t>> columns(const std::vector<double>& weights,
                                                                std::size_t aperture,
                                                                std::size_t stored_columns) const;

 private:
  /// The connector channel of each element, from 1; 0 outside the aperture.
  [[nodiscard]] std::vector<double> channels(std::size_t aperture) const;

  NodePtr trans_;
  double frequency_;
  double metres_per_unit_;
  double lens_delay_;
  ListedProbe listed_;
};

}  // namespace glbeam::io::verasonics
