function view(recording, varargin)
%VIEW Show a recording in the window.
%   glbeam.view(R, NAME, VALUE, ...) returns when the window is closed. It takes the options of glbeam.Beamformer
%   but 'device', and the settings of pictures, such as 'dynamic_range'. With no display it writes glbeam.png.
%
%   See also glbeam.Viewer, glbeam.Beamformer.
narginchk(1, Inf);
options = glbeam.internal.Options(recording, varargin, true);
if recording.shape(4) == 0
    glbeam.internal.refuse('the recording has no samples of its own; give frames to a glbeam.Viewer');
end
glbeam.internal.resolve(recording.source, options);
glbeam.internal.runProgram([recording.source.words, options.flags()]);
end
