function recording = fromVerasonics(Trans, TX, TW, Receive, Event, Resource, varargin)
%FROMVERASONICS Describe a Verasonics sequence by its structs.
%   R = glbeam.fromVerasonics(Trans, TX, TW, Receive, Event, Resource) takes them as they are once VSX has started,
%   which fills in Receive.startSample. R has no samples: give RcvData{1}, or frames of it, to a beamformer or a
%   viewer. Frames are taken in the order given, whatever Resource.RcvBuffer.lastFrame is.
%
%   R = glbeam.fromVerasonics(..., NAME, VALUE) takes
%     'acquisition'       which buffer or kind of trace, from 1; a note lists them
%     'sound_speed'       in m/s, if Resource.Parameters lacks it
%     'center_frequency'  in Hz; for pulse inversion, it decides between adding and subtracting
%
%   See also glbeam.Beamformer, glbeam.Viewer.
narginchk(6, Inf);
values = glbeam.internal.namedValues(varargin, {'acquisition', 'sound_speed', 'center_frequency'});
structs = {'Trans', Trans; 'TX', TX; 'TW', TW; 'Receive', Receive; 'Event', Event; 'Resource', Resource};
for k = 1:size(structs, 1)
    if ~isstruct(structs{k, 2}) || isempty(structs{k, 2})
        glbeam.internal.refuse('%s must be a struct, not a %s of size %s', structs{k, 1}, class(structs{k, 2}), ...
            mat2str(size(structs{k, 2})));
    end
end
if ~isfield(Trans, 'ElementPos')
    glbeam.internal.refuse('Trans.ElementPos is missing; the order is Trans, TX, TW, Receive, Event, Resource');
elseif ~isfield(Receive, 'endSample') || isempty([Receive.endSample])
    glbeam.internal.refuse('Receive.endSample is missing; VSX fills it in, so call this once that has started');
end
workspace = cell2struct(structs(1:5, 2), structs(1:5, 1), 1);
% The rest of Resource holds windows and other objects.
if isfield(Resource, 'Parameters') && isfield(Resource.Parameters, 'speedOfSound')
    workspace.Resource.Parameters.speedOfSound = Resource.Parameters.speedOfSound;
end

folder = glbeam.internal.Folder();
file = folder.file('verasonics.mat');
glbeam.internal.saveVariables(file, workspace);
silence = glbeam.internal.Layout('int8', {'channel', 'sample'}, [columns(Trans), double(max([Receive.endSample]))]);
recording = glbeam.Recording(glbeam.internal.Source({file}, values, folder, silence));
end

function count = columns(Trans)
% Enough for any that an element may be connected to.
count = max([size(Trans.ElementPos, 1), largest(Trans, {'Connector', 'ConnectorES'})]);
if isfield(Trans, 'HVMux')
    count = max([count, largest(Trans.HVMux, {'Aperture', 'ApertureES'})]);
end
end

function numbers = largest(owner, names)
numbers = cellfun(@(name) max([0; double(owner.(name)(:))]), names(isfield(owner, names)));
end
