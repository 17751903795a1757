% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerEmission
  properties
    kind(1,1) uint32
    data(1,12) uint8
  end
  methods
    function fields = struct(obj)
      fields.kind = obj.kind;
      fields.data = obj.data;
    end
  end
end
