function recording = demo(name, varargin)
%DEMO A simulated recording.
%   R = glbeam.demo(NAME) is one of the demos that `glbeam --help` lists, such as 'plane-wave'.
%   R = glbeam.demo(NAME, 'transmits', N) fires N events in each frame.
%
%   See also glbeam.Beamformer, glbeam.view.
narginchk(1, Inf);
words = {['--demo=' glbeam.internal.asText('the demo''s name', name)]};
recording = glbeam.Recording(glbeam.internal.Source(words, glbeam.internal.namedValues(varargin, {'transmits'}), []));
end
