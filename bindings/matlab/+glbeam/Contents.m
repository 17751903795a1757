% glbeam: ultrasound beamforming on any OpenGL 4.5 GPU
%
% Units are SI, indices count from 1, samples are (sample, channel, event, frame) and images (z, x, y, frame).
%
% Recordings
%   load           - Open any file that glbeam reads.
%   demo           - A simulated recording.
%   fromVerasonics - Describe a Verasonics sequence by its structs.
%   fromMust       - Describe an acquisition by MUST's parameters.
%   fromArrays     - Describe samples by element positions and delays.
%   Recording      - What those give.
%
% Images
%   Beamformer     - From channel data to images.
%   view           - Show a recording in the window.
%   Viewer         - Show frames in the window as they arrive.
%   devices        - The GPUs that can beamform.
