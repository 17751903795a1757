% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef Sine
  properties
    cycles(1,1) single
    frequency(1,1) single
  end
  methods
    function bytes = toBytes(obj)
      bytes = zeros(1, 12, 'uint8');
      bytes(1:4) = typecast(obj.cycles, 'uint8');
      bytes(5:8) = typecast(obj.frequency, 'uint8');
    end
  end
end
