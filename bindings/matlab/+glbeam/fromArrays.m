function recording = fromArrays(samples, varargin)
%FROMARRAYS Describe samples by element positions and delays.
%   R = glbeam.fromArrays(SAMPLES, NAME, VALUE, ...) takes real RF or complex IQ of size (sample, channel, event,
%   frame). With one event, the third axis may count frames. Units are SI, and indices count from 1.
%
%   Required:
%     'sampling_frequency', 'sound_speed'
%     'elements'   (element, 3): x is lateral, y elevation and z depth. Element k is channel k.
%     'delays'     (event, element): when the centre of the pulse leaves each element; NaN where it is off
%
%   In place of the last two, structs with the keys of a description's tables, without their units:
%     'probe'      such as struct('type', 'linear', 'pitch', 3e-4)
%     'transmit'   such as struct('type', 'plane', 'angles', deg2rad([-5 0 5]), 'time_zero', 'origin')
%
%   Optional:
%     'center_frequency'        of the echoes; estimated, with a note, if left out
%     'normals'                 (element, 3): the way that each faces
%     'weights'                 (event, element): how strongly each is driven; a code in them is decoded
%     'code'                    'hadamard' if the events fired Hadamard combinations of the rows of 'delays'
%     'start_time'              of the first sample, on the clock of the delays: one, or one for each event
%     'pulse_delay'             how much later than its firing the pulse peaks, plus twice the lens delay; likewise
%     'demodulation_frequency'  required for IQ, which was multiplied by exp(-2i pi f t)
%     'quadrature_pairs'        true if real samples come in pairs, a quarter of a period of that apart
%     'transmit_frequency'      for harmonic imaging
%     'bandwidth'               of the echoes at -6 dB, in Hz
%     'chirp'                   [duration, start frequency, end frequency]; times refer to its middle
%     'frame_rate'              of whole frames, for Doppler
%     'contrast'                firings along the event axis are summed in pairs ('a2'), or one less two ('a1s2')
%     'receive_elements'        (event, channel): the element that each channel heard, or 0 for none
%     'trace_events', 'trace_elements'  for SAMPLES of size (sample, trace, frame): each trace's event and element
%
%   See also glbeam.Beamformer, glbeam.Recording.
narginchk(1, Inf);
[values, layout] = glbeam.internal.asSamples('samples', samples);
[tables, oneEvent] = glbeam.internal.arrayTables(varargin, isreal(samples));
listed = isfield(tables.data, 'trace_events');
if listed || oneEvent
    if size(samples, 3) > 1 && ndims(samples) == 4
        glbeam.internal.refuse(['with one transmit or a list of traces, samples must be (sample, channel or ' ...
            'trace, frame), not %s'], mat2str(size(samples)));
    end
    layout.axes(1) = [];
    layout.lengths(1) = [];
    if listed
        layout.axes{1} = 'trace';
    end
end

folder = glbeam.internal.Folder();
glbeam.internal.writeFile(folder.file('own_rf.bin'), values);
text = ['version = 1' newline layout.dataTable('own_rf.bin') glbeam.internal.tablesText(tables, folder)];
glbeam.internal.writeFile(folder.file('arrays.toml'), text);
try
    source = glbeam.internal.Source({folder.file('arrays.toml')}, struct(), folder);
catch failure
    error(struct('identifier', failure.identifier, 'message', inOptions(failure.message)));
end
recording = glbeam.Recording(source, @inOptions);
end

function message = inOptions(message)
% A description's keys, as this function names them.
message = strrep(message, 'data.axes', 'the size of samples');
message = regexprep(message, '_(mm|us|mhz|deg)( (is|holds) -?\d[\d.e+-]*)', '$2 $1');
message = regexprep(message, '_(mm|us|mhz|deg|hz|percent|m_per_s)(?!\w)', '');
message = regexprep(message, '(?<!\w)(data|timing)\.(?=[a-z])|transmit\.(?=delays)', '');
message = strrep(message, ' mhz', ' MHz');
end
