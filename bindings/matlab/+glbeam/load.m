function recording = load(files, varargin)
%LOAD Open any file that glbeam reads.
%   R = glbeam.load(FILE) gives a glbeam.Recording. Its frames stay in the file.
%   R = glbeam.load({FILE1, FILE2, ...}) opens several as one series.
%
%   R = glbeam.load(..., NAME, VALUE) takes
%     'acquisition'       which of the file's data sets, from 1
%     'sound_speed'       in m/s, if the file lacks it
%     'center_frequency'  in Hz, if the file lacks it
%
%   See also glbeam.Recording, glbeam.Beamformer.
narginchk(1, Inf);
files = glbeam.internal.fileNames('the file''s name', files);
if isempty(files)
    glbeam.internal.refuse('the list of files is empty');
end
values = glbeam.internal.namedValues(varargin, {'acquisition', 'sound_speed', 'center_frequency'});
recording = glbeam.Recording(glbeam.internal.Source(files, values, []));
end
