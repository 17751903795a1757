% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerLiveFeedbackFlags < int32
  enumeration
    ImagePlaneOffsets (0)
    TransmitPower (1)
    TGCControlPoints (2)
    SaveData (3)
    SaveNameTag (4)
    StopImaging (5)
    AcquisitionKind (6)
  end
end
