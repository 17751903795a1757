function restorer = setVariables(variables)
% Sets environment variables, a row of name and value each, for as long as RESTORER exists.
before = cellfun(@getenv, variables(:, 1), 'UniformOutput', false);
restorer = onCleanup(@() cellfun(@restore, variables(:, 1), before));
cellfun(@setenv, variables(:, 1), variables(:, 2));
end

function restore(name, value)
% MATLAB has unsetenv only from R2022b on.
if isempty(value) && exist('unsetenv') %#ok<EXIST>
    unsetenv(name);
else
    setenv(name, value);
end
end
