function recording = fromMust(param, delays)
%FROMMUST Describe an acquisition by MUST's parameters.
%   R = glbeam.fromMust(PARAM, DELAYS) takes MUST's struct, which needs fs and fc, and its transmit delays in
%   seconds, a row for each event. R has no samples: give RF or IQ of any length to a beamformer.
%
%   R = glbeam.fromMust(PARAM) takes the delays from PARAM.TXdelay or PARAM.TXangle.
%
%   See also glbeam.Beamformer, glbeam.Recording.
narginchk(1, 2);
if ~isstruct(param) || ~isscalar(param)
    glbeam.internal.refuse('param must be a struct of MUST''s parameters');
end
if nargin > 1
    if ~isnumeric(delays) || ~isreal(delays) || isempty(delays) || ~ismatrix(delays)
        glbeam.internal.refuse('delays must be real numbers of size (event, element)');
    end
    names = fieldnames(param);
    param = rmfield(param, names(ismember(lower(names), {'txdelay', 'txangle'})));
    param.TXdelay = double(delays);
end
delays = field(param, 'TXdelay');
weights = field(param, 'TXapodization');
elements = field(param, 'Nelements');
if isempty(elements)
    elements = max(size(delays, 2), numel(delays) * isvector(delays));
end
if ~isscalar(elements) || ~(elements >= 1)
    glbeam.internal.refuse('param.Nelements must be a number, unless there are delays');
elseif mod(numel(delays), elements) ~= 0
    glbeam.internal.refuse('delays has size %s; expected a row of %d for each event', mat2str(size(delays)), elements);
elseif isempty(field(param, 'fc')) && isempty(field(param, 'f0'))
    glbeam.internal.refuse('param.fc is missing; it is the centre frequency, in Hz');
end
events = numel(delays) / elements;
if events == 0
    events = numel(field(param, 'TXangle'));
end
events = max([1, events, floor(numel(weights) / elements)]);

folder = glbeam.internal.Folder();
file = folder.file('must.mat');
glbeam.internal.saveVariables(file, struct('param', param));
silence = glbeam.internal.Layout('int8', {'event', 'channel', 'sample'}, [events, elements, 1024]);
source = glbeam.internal.Source({file}, struct(), folder, silence);
source.allowAnySamples();
recording = glbeam.Recording(source);
end

function value = field(param, name)
% MUST ignores the case of names.
names = fieldnames(param);
found = find(strcmpi(names, name), 1);
value = [];
if ~isempty(found) && isnumeric(param.(names{found}))
    value = double(param.(names{found}));
end
end
