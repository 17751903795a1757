function saveVariables(file, variables) %#ok<INUSD>
% A struct's fields as a MAT file. It is not compressed, since it is opened several times.
save(file, '-v6', '-struct', 'variables');
end
