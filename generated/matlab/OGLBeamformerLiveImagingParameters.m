% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerLiveImagingParameters
  properties
    active(1,1) uint32
    save_enabled(1,1) uint32
    save_active(1,1) uint32
    acquisition_kind(1,1) uint32
    acquisition_kind_enabled_flags(1,1) uint64
    transmit_power(1,1) single
    image_plane_offsets(1,4) single
    tgc_control_points(1,8) single
    save_name_tag_length(1,1) int32
    save_name_tag(1,128) uint8
  end
  methods
    function fields = struct(obj)
      fields.active = obj.active;
      fields.save_enabled = obj.save_enabled;
      fields.save_active = obj.save_active;
      fields.acquisition_kind = obj.acquisition_kind;
      fields.acquisition_kind_enabled_flags = obj.acquisition_kind_enabled_flags;
      fields.transmit_power = obj.transmit_power;
      fields.image_plane_offsets = obj.image_plane_offsets;
      fields.tgc_control_points = obj.tgc_control_points;
      fields.save_name_tag_length = obj.save_name_tag_length;
      fields.save_name_tag = obj.save_name_tag;
    end
  end
end
