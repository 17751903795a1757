// Receive filters. Each turns an echo of amplitude A into IQ of magnitude A about `center_frequency`, with no
// delay. Frequencies are radio frequencies, also for IQ input. Impossible designs throw an InputError.
#pragma once

#include <optional>

#include "core/model/acquisition.hpp"

namespace glbeam {

/// What a filter is for.
struct FilterInput {
  Sampling sampling;
  bool complex = false;
  double center_frequency = 0;  ///< With 0, a Kaiser filter is a plain low-pass, and real samples stay real.
  int decimation = 1;           ///< Must be even for quadrature pairs.
};

struct KaiserShape {
  double cutoff = 0;  ///< From the centre frequency to the -6 dB point.
  double beta = 5.65;
  int length = 0;  ///< In input samples; an even length gives one tap fewer, to stay symmetric.
};

Filter kaiser_filter(const FilterInput& input, const KaiserShape& shape);

/// Compresses a chirp that has a raised-cosine taper over its first and last tenth.
Filter matched_filter(const FilterInput& input, const Chirp& chirp);

/// The analytic signal of uniformly sampled RF: everything on the echoes' side of the spectrum is kept.
Filter hilbert_filter(const FilterInput& input);

/// Passes echoes of this -6 dB bandwidth, and stops their mirror image and what decimation would fold in.
KaiserShape kaiser_shape_for(const FilterInput& input, double bandwidth);

/// The largest decimation at which linear interpolation loses at most 0.6 dB more of a peak than with none.
int decimation_for(const Sampling& sampling, double bandwidth);

Pulse sine_pulse(double frequency, double cycles);
Pulse chirp_pulse(const Chirp& chirp);

/// The echoes of `sent` that are expected at `receive_frequency`, which may be a harmonic.
Pulse received_at(Pulse sent, double receive_frequency);

/// A band about a harmonic that leaves the echoes at the transmit frequency out.
KaiserShape without_fundamental(const FilterInput& input, const KaiserShape& shape,
                                double transmit_frequency);

/// The modified Bessel function that shapes a Kaiser window.
double bessel_i0(double x);

}  // namespace glbeam
