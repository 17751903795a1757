#pragma once

#include "core/live/protocol/messages.hpp"

namespace glbeam::live {

inline constexpr double block_rate = 20e6;

inline Block forces_block() {
  return {
      .parameters = {.das_voxel_transform = {8e-3F, 0, 0, 0, 0, 0, 8e-3F, 0, 0, 0, 0, 0, -4e-3F, 0, 6e-3F, 1},
                     .xdc_transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4.5e-4F, 4.5e-4F, 0, 1},
                     .xdc_element_pitch = {3e-4F, 3e-4F},
                     .raw_data_dimensions = {4 * 256, 4},
                     .sample_count = 256,
                     .channel_count = 4,
                     .acquisition_count = 4,
                     .decode_mode = BeamformerDecodeMode_Hadamard,
                     .output_points = {9, 9},
                     .sampling_frequency = block_rate,
                     .demodulation_frequency = 5e6,
                     .speed_of_sound = 1540,
                     .channel_mapping = {3, 1, 0, 2},
                     .compute_stages = {BeamformerShaderKind_Demodulate, BeamformerShaderKind_Decode,
                                        BeamformerShaderKind_DAS},
                     .compute_stages_count = 3},
      .filters = {{.sampling_frequency = block_rate / 2, .kaiser = {2.5e6, 5.65F, 36}}},
      .filter_created = {1}};
}

}  // namespace glbeam::live
