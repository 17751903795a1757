function show(object)
% Lists the public properties with their values, which Octave's own display leaves out.
fprintf('  %s\n', class(object));
for name = properties(object)'
    value = object.(name{1});
    if ischar(value)
        text = ['''' value ''''];
    elseif numel(value) <= 4 && (isnumeric(value) || islogical(value))
        text = strrep(mat2str(value, 6), 'zeros(0,0)', '[]');
    else
        text = sprintf('%dx%d %s', size(value, 1), size(value, 2), class(value));
    end
    fprintf('%26s: %s\n', name{1}, text);
end
end
