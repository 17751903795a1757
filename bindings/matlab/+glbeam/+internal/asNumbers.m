function numbers = asNumbers(name, value)
% Finite real numbers, as double.
if ~isnumeric(value) || ~isreal(value) || ~all(isfinite(value(:)))
    glbeam.internal.refuse('%s must be real and finite numbers', name);
end
numbers = full(double(value));
end
