% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerFilter
  properties
    kind(1,1) uint32
    sampling_frequency(1,1) single
    complex(1,1) uint32
    data(1,12) uint8
  end
  methods
    function fields = struct(obj)
      fields.kind = obj.kind;
      fields.sampling_frequency = obj.sampling_frequency;
      fields.complex = obj.complex;
      fields.data = obj.data;
    end
  end
end
