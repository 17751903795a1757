% Generated from meta/ogl_beamformer_lib.meta. Do not edit.
classdef OGLBeamformerParameters
  properties
    das_voxel_transform(1,16) single
    xdc_transform(1,16) single
    xdc_element_pitch(1,2) single
    raw_data_dimensions(1,2) uint32
    focal_vector(1,2) single
    transmit_receive_orientation(1,1) uint32
    sample_count(1,1) uint32
    channel_count(1,1) uint32
    acquisition_count(1,1) uint32
    acquisition_kind(1,1) uint32
    decode_mode(1,1) uint32
    sampling_mode(1,1) uint32
    time_offset(1,1) single
    single_focus(1,1) uint32
    single_orientation(1,1) uint32
    output_points(1,4) int32
    sampling_frequency(1,1) single
    demodulation_frequency(1,1) single
    speed_of_sound(1,1) single
    f_number(1,1) single
    interpolation_mode(1,1) uint32
    coherency_weighting(1,1) uint32
    decimation_rate(1,1) uint32
    contrast_mode(1,1) uint32
    emission_parameters = OGLBeamformerEmission
    readi_group_count(1,1) uint32
    readi_group(1,1) uint32
  end
  methods
    function fields = struct(obj)
      fields.das_voxel_transform = obj.das_voxel_transform;
      fields.xdc_transform = obj.xdc_transform;
      fields.xdc_element_pitch = obj.xdc_element_pitch;
      fields.raw_data_dimensions = obj.raw_data_dimensions;
      fields.focal_vector = obj.focal_vector;
      fields.transmit_receive_orientation = obj.transmit_receive_orientation;
      fields.sample_count = obj.sample_count;
      fields.channel_count = obj.channel_count;
      fields.acquisition_count = obj.acquisition_count;
      fields.acquisition_kind = obj.acquisition_kind;
      fields.decode_mode = obj.decode_mode;
      fields.sampling_mode = obj.sampling_mode;
      fields.time_offset = obj.time_offset;
      fields.single_focus = obj.single_focus;
      fields.single_orientation = obj.single_orientation;
      fields.output_points = obj.output_points;
      fields.sampling_frequency = obj.sampling_frequency;
      fields.demodulation_frequency = obj.demodulation_frequency;
      fields.speed_of_sound = obj.speed_of_sound;
      fields.f_number = obj.f_number;
      fields.interpolation_mode = obj.interpolation_mode;
      fields.coherency_weighting = obj.coherency_weighting;
      fields.decimation_rate = obj.decimation_rate;
      fields.contrast_mode = obj.contrast_mode;
      fields.emission_parameters = struct(obj.emission_parameters);
      fields.readi_group_count = obj.readi_group_count;
      fields.readi_group = obj.readi_group;
    end
  end
end
