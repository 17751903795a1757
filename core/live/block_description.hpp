// What a parameter block says of the recording and of the image. Its pipeline must have passed
// `pipeline_error`.
#pragma once

#include "core/live/protocol/messages.hpp"
#include "core/schemes/row_column.hpp"

namespace glbeam::live {

bool has_stage(const BeamformerSimpleParameters& parameters, BeamformerShaderKind stage);

/// Neither is validated.
Grid block_grid(const BeamformerSimpleParameters& parameters);
RawLayout block_layout(const BeamformerSimpleParameters& parameters);

RowColumn block_description(const BeamformerSimpleParameters& parameters, const RawLayout& raw);

}  // namespace glbeam::live
