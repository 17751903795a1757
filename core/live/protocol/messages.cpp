#include "core/live/protocol/messages.hpp"

namespace glbeam::live {

ErrorKind pipeline_error(const std::int32_t* stages, std::uint32_t count, BeamformerDataKind data_kind) {
  if (count > BeamformerMaxComputeShaderStages) return BeamformerLibErrorKind_ComputeStageOverflow;
  if (data_kind >= BeamformerDataKind_Count) return BeamformerLibErrorKind_InvalidDataKind;
  bool complex = data_kind % 2 == 1;
  bool beamformed = false;
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto stage = static_cast<BeamformerShaderKind>(stages[index]);
    const bool acts_on_images = stage == BeamformerShaderKind_Sum || stage == BeamformerShaderKind_MinMax;
    if (beamformed ? !acts_on_images : stage > BeamformerShaderKind_Hilbert) {
      return BeamformerLibErrorKind_InvalidComputeStage;
    }
    if (stage == BeamformerShaderKind_Demodulate && complex)
      return BeamformerLibErrorKind_InvalidDemodulationDataKind;
    complex = complex || stage == BeamformerShaderKind_Demodulate || stage == BeamformerShaderKind_Hilbert;
    beamformed = beamformed || stage == BeamformerShaderKind_DAS;
  }
  if (count == 0 ||
      (stages[0] != BeamformerShaderKind_Decode && stages[0] != BeamformerShaderKind_Demodulate)) {
    return BeamformerLibErrorKind_InvalidStartShader;
  }
  return beamformed ? BeamformerLibErrorKind_None : BeamformerLibErrorKind_InvalidComputeStage;
}

}  // namespace glbeam::live
