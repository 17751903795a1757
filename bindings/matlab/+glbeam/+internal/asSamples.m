function [values, layout] = asSamples(name, samples)
% Real numbers of a type that the GPU reads, and their layout if the third axis counts events.
if ~isnumeric(samples) || isempty(samples) || ndims(samples) > 4
    glbeam.internal.refuse('%s must be numbers of size (sample, channel, event, frame), not a %s of size %s', ...
        name, class(samples), mat2str(size(samples)));
end
layout = glbeam.internal.Layout('float32', {'event', 'channel', 'sample'}, ...
    [size(samples, 3), size(samples, 2), size(samples, 1)]);
if any(strcmp(class(samples), {'int8', 'uint8', 'int16'}))
    values = int16(samples);
    layout.type = 'int16';
else
    values = single(full(samples));
end
if ~isreal(samples)
    values = [reshape(real(values), 1, []); reshape(imag(values), 1, [])];
    layout.axes{end + 1} = 'iq';
    layout.lengths(end + 1) = 2;
end
end
