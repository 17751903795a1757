% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef Chirp
  properties
    duration(1,1) single
    min_frequency(1,1) single
    max_frequency(1,1) single
  end
  methods
    function bytes = toBytes(obj)
      bytes = zeros(1, 12, 'uint8');
      bytes(1:4) = typecast(obj.duration, 'uint8');
      bytes(5:8) = typecast(obj.min_frequency, 'uint8');
      bytes(9:12) = typecast(obj.max_frequency, 'uint8');
    end
  end
end
