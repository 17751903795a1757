function indices = fromZero(name, value)
% MATLAB's indices as the program counts them.
if islogical(value)
    glbeam.internal.refuse('%s must be a list of numbers, not a mask; use find', name);
end
indices = glbeam.internal.asNumbers(name, value) - 1;
wrong = indices(indices < 0 | indices ~= round(indices));
if ~isempty(wrong)
    glbeam.internal.refuse('%s counts from 1, and cannot be %g', name, wrong(1) + 1);
end
end
