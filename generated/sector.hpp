// Generated from meta/sector.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {

}  // namespace glbeam
