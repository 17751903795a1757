% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerFilterKind < int32
  enumeration
    Kaiser (0)
    MatchedChirp (1)
  end
end
