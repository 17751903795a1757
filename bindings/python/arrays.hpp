#pragma once

#include <span>
#include <string_view>

#include "core/io/read/frames.hpp"
#include "core/model/acquisition.hpp"

namespace glbeam::python {

/// An array of shape (frame, firing, channel, sample), for the readers. Its bytes must outlive them.
io::Samples borrowed_samples(const io::ArrayFormat& format, std::span<const std::byte> bytes);

/// What a TOML description says of them. Its MHz may have cost a frequency its last bit, so any that is one
/// of `frequencies` but for that is taken from there.
Acquisition describe_arrays(std::string_view description, const io::Samples& samples,
                            std::span<const double> frequencies);

}  // namespace glbeam::python
