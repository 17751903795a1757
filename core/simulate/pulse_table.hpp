#pragma once

#include <array>
#include <complex>
#include <cstring>
#include <vector>

#include "core/model/acquisition.hpp"

namespace glbeam::simulate {

/// The pulse, sampled at a uniform rate for many fractions of a sample's delay.
class PulseTable {
 public:
  PulseTable(const Pulse& pulse, double rate);

  /// A trace needs this many spare samples before its first and after its last.
  [[nodiscard]] int margin() const { return length_; }

  /// Adds the real part of `amplitude` times the analytic pulse, centred on the fractional sample `center`.
  void add(float* trace, int samples, double center, std::complex<float> amplitude) const {
    const double start = center + length_ / 2.0;  // counted from the beginning of the margin
    if (!(start >= 0 && start < samples + length_)) return;
    const int place = static_cast<int>(start * fractions);
    float* out = trace + (place / fractions - length_);
    const Block* block = &blocks_[static_cast<std::size_t>(place % fractions) * (length_ / block_size)];
    for (int done = 0; done < length_; done += block_size, ++block) {
      // Through a local copy, which the compiler can keep in vector registers.
      std::array<float, block_size> sum;
      std::memcpy(sum.data(), out + done, sizeof sum);
      for (int i = 0; i < block_size; ++i)
        sum[i] += amplitude.real() * block->real[i] - amplitude.imag() * block->imag[i];
      std::memcpy(out + done, sum.data(), sizeof sum);
    }
  }

 private:
  static constexpr int fractions = 128;
  static constexpr int block_size = 4;
  struct Block {
    std::array<float, block_size> real;
    std::array<float, block_size> imag;
  };

  int length_;
  std::vector<Block> blocks_;
};

}  // namespace glbeam::simulate
