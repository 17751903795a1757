% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerSamplingMode < int32
  enumeration
    m2X (0)
    m4X (1)
  end
end
