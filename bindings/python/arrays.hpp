#pragma once

#include <span>
#include <string_view>

#include "core/io/container/array.hpp"
#include "core/model/acquisition.hpp"

namespace glbeam::python {

/// What a TOML description says of a frame of shape (firing, channel, sample). The description's MHz may have
/// cost a frequency its last bit, so any that is one of `frequencies` but for that is taken from there.
Acquisition describe_arrays(std::string_view description, const io::ArrayFormat& format,
                            std::span<const std::byte> frame, std::span<const double> frequencies);

}  // namespace glbeam::python
