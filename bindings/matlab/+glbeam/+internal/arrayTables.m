function [tables, oneEvent] = arrayTables(pairs, isReal)
% The options of fromArrays as the tables of a description, still in SI units and without units in their keys.
% ONEEVENT tells whether a frame is one firing.
frequencies = {'sampling_frequency', 'center_frequency', 'transmit_frequency', 'demodulation_frequency'};
timing = [frequencies, {'sound_speed', 'start_time', 'pulse_delay', 'quadrature_pairs', 'frame_rate'}];
data = {'contrast', 'receive_elements', 'trace_events', 'trace_elements'};
given = glbeam.internal.namedValues(pairs, [timing, data, ...
    {'bandwidth', 'chirp', 'elements', 'normals', 'probe', 'delays', 'weights', 'code', 'transmit'}]);
for name = {'contrast', 'code'}
    if isfield(given, name{1}) && strcmp(given.(name{1}), 'none')
        given = rmfield(given, name{1});
    end
end
tables.data = only(given, data);
tables.timing = timingTable(only(given, timing), given, frequencies, isReal);
tables.probe = probeTable(given);
tables.transmit = transmitTable(given);

for name = {'data', 'trace_events'; 'data', 'trace_elements'; 'transmit', 'elements'
        'transmit', 'sparse_elements'; 'transmit', 'readi_group'}'
    if isfield(tables.(name{1}), name{2})
        tables.(name{1}).(name{2}) = glbeam.internal.fromZero(name{2}, tables.(name{1}).(name{2}));
    end
end
if isfield(given, 'receive_elements')
    heard = glbeam.internal.asNumbers('receive_elements', given.receive_elements);
    if any(heard(:) < 0)
        glbeam.internal.refuse('receive_elements counts from 1, with 0 for none');
    end
    tables.data.receive_elements = heard - 1;
end
if isfield(given, 'trace_events') && isfield(given, 'delays')
    tables = listedEventsOnly(tables);
end
oneEvent = firesOnce(tables);
end

function part = only(given, names)
part = rmfield(given, setdiff(fieldnames(given), names));
end

function timing = timingTable(timing, given, frequencies, isReal)
for name = {'sampling_frequency', 'sound_speed'}
    if ~isfield(timing, name{1})
        glbeam.internal.refuse('%s is required', name{1});
    end
end
if ~isfield(timing, 'start_time')
    timing.start_time = 0;
end
if isfield(timing, 'quadrature_pairs')
    timing.quadrature_pairs = strcmp('true', glbeam.internal.settingText( ...
        struct('name', 'quadrature_pairs', 'kind', 'bool'), timing.quadrature_pairs));
end
paired = isfield(timing, 'quadrature_pairs') && timing.quadrature_pairs;
if (paired && ~isReal) || isfield(timing, 'demodulation_frequency') ~= (paired || ~isReal)
    glbeam.internal.refuse(['give demodulation_frequency for complex samples (0 for analytic RF) or for real ones ' ...
        'with quadrature_pairs, and only for those']);
elseif ~paired
    timing = only(timing, setdiff(fieldnames(timing), {'quadrature_pairs'}));
end
if isfield(given, 'chirp')
    chirp = glbeam.internal.asNumbers('chirp', given.chirp);
    if numel(chirp) ~= 3
        glbeam.internal.refuse('chirp must be [duration, start frequency, end frequency]');
    end
    timing.chirp_duration = chirp(1);
    timing.chirp_start = chirp(2);
    timing.chirp_end = chirp(3);
end
if isfield(given, 'bandwidth')
    timing.bandwidth = given.bandwidth;
end
for name = reshape(intersect(fieldnames(timing), [frequencies, {'chirp_start', 'chirp_end', 'bandwidth'}]), 1, [])
    hertz = glbeam.internal.asNumbers(name{1}, timing.(name{1}));
    if ~isscalar(hertz)
        glbeam.internal.refuse('%s must be one number', name{1});
    elseif hertz ~= 0 && abs(hertz) < 1e3
        glbeam.internal.refuse('%s is %g, and is in Hz; for MHz, give %ge6', name{1}, hertz, hertz);
    end
    timing.(name{1}) = hertz;
end
if isfield(timing, 'bandwidth')
    if ~isfield(timing, 'center_frequency')
        glbeam.internal.refuse('bandwidth needs center_frequency');
    end
    timing.bandwidth = timing.bandwidth / timing.center_frequency;
end
end

function probe = probeTable(given)
if isfield(given, 'elements') == isfield(given, 'probe') || all(isfield(given, {'probe', 'normals'}))
    glbeam.internal.refuse('give either elements, with any normals, or probe');
elseif isfield(given, 'probe')
    probe = asTable('probe', given.probe);
    return
end
positions = glbeam.internal.asNumbers('elements', given.elements);
if ~ismatrix(positions) || size(positions, 2) ~= 3
    glbeam.internal.refuse('elements must have size (element, 3), not %s', mat2str(size(positions)));
end
probe = struct('type', 'points', 'x', positions(:, 1), 'y', positions(:, 2), 'z', positions(:, 3));
if isfield(given, 'normals')
    normals = glbeam.internal.asNumbers('normals', given.normals);
    if ~isequal(size(normals), size(positions)) || ~all(any(normals, 2))
        glbeam.internal.refuse('normals must have the size of elements, and a direction in each row');
    end
    probe.azimuth = atan2(normals(:, 1), normals(:, 3));
    probe.elevation = atan2(normals(:, 2), hypot(normals(:, 1), normals(:, 3)));
end
end

function transmit = transmitTable(given)
if isfield(given, 'delays') == isfield(given, 'transmit') || ...
        sum(isfield(given, {'transmit', 'weights', 'code'})) > 1
    glbeam.internal.refuse('give either delays, with weights or a code, or transmit');
elseif isfield(given, 'transmit')
    transmit = asTable('transmit', given.transmit);
    return
end
transmit = only(given, {'delays', 'code'});
transmit.type = 'delays';
if isfield(given, 'weights')
    if ~isequal(size(given.weights), size(given.delays))
        glbeam.internal.refuse('weights must have the size of delays, %s', mat2str(size(given.delays)));
    end
    transmit.apodization = given.weights;
end
end

function table = asTable(name, value)
if ~isstruct(value) || ~isscalar(value) || ~isfield(value, 'type')
    glbeam.internal.refuse('%s must be one struct with a field type', name);
end
table = glbeam.internal.namedValues({value});
end

function tables = listedEventsOnly(tables)
% trace_events counts rows of delays, but a description has rows only for events with traces.
count = size(tables.transmit.delays, 1);
listed = unique(tables.data.trace_events(:)) + 1;
if listed(end) > count
    glbeam.internal.refuse('trace_events must be rows of delays, from 1 to %d', count);
end
for name = reshape(intersect(fieldnames(tables.transmit), {'delays', 'apodization'}), 1, [])
    tables.transmit.(name{1}) = tables.transmit.(name{1})(listed, :);
end
for name = reshape(intersect(fieldnames(tables.timing), {'start_time', 'pulse_delay'}), 1, [])
    times = tables.timing.(name{1});
    if numel(times) == count
        tables.timing.(name{1}) = times(listed);
    elseif ~isscalar(times)
        glbeam.internal.refuse('%s must be one time, or one for each of %d events', name{1}, count);
    end
end
end

function once = firesOnce(tables)
% A description lets one value serve all events, so frames of one wave would pass for events, and be summed.
transmit = tables.transmit;
once = ~isfield(tables.data, 'contrast') && ~(isfield(transmit, 'code') && strcmp(transmit.code, 'hadamard')) && ...
    (isfield(transmit, 'elements') || ...
    any(strcmp(transmit.type, {'delays', 'plane', 'focused', 'diverging', 'none', 'flash', 'tpw', 'vls'})));
for table = {transmit, tables.timing, tables.data}
    for name = fieldnames(table{1})'
        value = table{1}.(name{1});
        if any(strcmp(name{1}, {'delays', 'apodization', 'receive_elements'}))
            once = once && isvector(value);
        elseif ~ischar(value)
            once = once && isscalar(value);
        end
    end
end
end
