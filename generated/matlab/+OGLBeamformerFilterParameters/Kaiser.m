% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef Kaiser
  properties
    cutoff_frequency(1,1) single
    beta(1,1) single
    length(1,1) uint32
  end
  methods
    function bytes = toBytes(obj)
      bytes = zeros(1, 12, 'uint8');
      bytes(1:4) = typecast(obj.cutoff_frequency, 'uint8');
      bytes(5:8) = typecast(obj.beta, 'uint8');
      bytes(9:12) = typecast(obj.length, 'uint8');
    end
  end
end
