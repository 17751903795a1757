function variables = programVariables()
% The search paths for the program, without MATLAB's own libraries: its C++ runtime is older than the graphics
% driver's. On Linux, all of those lie under folders named glnxa64.
variables = cell(0, 2);
for name = {'LD_LIBRARY_PATH', 'LD_PRELOAD', 'LIBGL_DRIVERS_PATH', 'HDF5_PLUGIN_PATH'}
    entries = strsplit(getenv(name{1}), ':');
    kept = cellfun(@isempty, strfind(entries, '/glnxa64'));
    if ~all(kept)
        variables(end + 1, :) = {name{1}, strjoin(entries(kept), ':')}; %#ok<AGROW>
    end
end
end
