% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerShaderStage < int32
  enumeration
    Decode (0)
    Filter (1)
    Demodulate (2)
    DAS (3)
    Hilbert (4)
    CoherencyWeighting (5)
    Reshape (6)
    MinMax (7)
    Sum (8)
    CudaHilbert (4)
  end
end
