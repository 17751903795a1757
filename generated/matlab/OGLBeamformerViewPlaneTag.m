% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerViewPlaneTag < int32
  enumeration
    XZ (0)
    YZ (1)
    XY (2)
    Arbitrary (3)
  end
end
