% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerDecodeMode < int32
  enumeration
    None (0)
    Hadamard (1)
  end
end
