#include "bindings/python/arrays.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/description/description.hpp"

namespace glbeam::python {
namespace {

class BorrowedBytes : public io::Bytes {
 public:
  explicit BorrowedBytes(std::span<const std::byte> bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  [[nodiscard]] bool is_concurrent() const override { return true; }

 private:
  void read_within(std::uint64_t offset, std::span<std::byte> out) override {
    std::ranges::copy(bytes_.subspan(offset, out.size()), out.begin());
  }

  std::span<const std::byte> bytes_;
};

}  // namespace

io::Samples borrowed_samples(const io::ArrayFormat& format, std::span<const std::byte> bytes) {
  return {io::flat_array(format, {.bytes = std::make_shared<BorrowedBytes>(bytes), .number = format.number}),
          "samples",
          {io::Role::frame, io::Role::event, io::Role::channel, io::Role::sample}};
}

Acquisition describe_arrays(std::string_view description, const io::Samples& samples,
                            std::span<const double> frequencies) {
  Acquisition acquisition = io::open_description(description, samples)->acquisition();
  const auto restore = [&](double& rounded) {
    for (const double exact : frequencies) {
      if (std::abs(rounded - exact) < 1e-15 * std::abs(exact)) rounded = exact;
    }
  };
  restore(acquisition.sampling.rate);
  restore(acquisition.sampling.mixing_frequency);
  restore(acquisition.pulse.center_frequency);
  if (acquisition.pulse.transmit_frequency) restore(*acquisition.pulse.transmit_frequency);
  if (acquisition.pulse.bandwidth) restore(*acquisition.pulse.bandwidth);
  return acquisition;
}

}  // namespace glbeam::python
