% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerEmissionKind < int32
  enumeration
    Sine (0)
    Chirp (1)
  end
end
