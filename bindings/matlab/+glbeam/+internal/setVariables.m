function restorer = setVariables(variables)
% Sets environment variables, a row of name and value each, for as long as RESTORER exists.
before = variables;
before(:, 2) = cellfun(@getenv, variables(:, 1), 'UniformOutput', false);
restorer = onCleanup(@() cellfun(@setenv, before(:, 1), before(:, 2)));
cellfun(@setenv, variables(:, 1), variables(:, 2));
end
