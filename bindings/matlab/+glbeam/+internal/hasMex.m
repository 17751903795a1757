function yes = hasMex()
% Puts the MEX file on the path, and compiles it first if need be. If that fails it warns, once.
persistent folder
if ~ischar(folder)
    % Octave takes the package's load for the built-in one, whenever the path or the folder changes.
    state = warning('off', 'Octave:shadowed-function');
    restorer = onCleanup(@() warning(state));
    try
        found = compiled();
        addpath(found);
        [~, ~] = glbeam_mex('close', 0);
        folder = found;
    catch failure
        folder = '';
        warning('glbeam:noMex', 'frames go through files, which is slower, since the MEX file cannot be built: %s', ...
            strtrim(failure.message));
    end
elseif ~isempty(folder) && exist('glbeam_mex', 'file') ~= 3
    addpath(folder);
end
yes = ~isempty(folder);
end

function folder = compiled()
% It lies in the user's cache, since the installation may be read-only, beside a copy of the library.
files = glbeam.internal.locate('mex');
contents = cellfun(@glbeam.internal.readBytes, files, 'UniformOutput', false);
bytes = double([vertcat(contents{:}); uint8(version)']);
checksum = mod(sum(bytes .* mod((1:numel(bytes))', 65521)), 2^32);
folder = fullfile(cacheFolder(), sprintf('%s-%08x', mexext, checksum));
if ~isfile(fullfile(folder, ['glbeam_mex.' mexext]))
    compile(folder, files, contents);
end
end

function folder = cacheFolder()
if ispc
    folder = getenv('LOCALAPPDATA');
elseif isempty(getenv('XDG_CACHE_HOME'))
    folder = fullfile(getenv('HOME'), '.cache');
else
    folder = getenv('XDG_CACHE_HOME');
end
folder = glbeam.internal.fileName('the cache', fullfile(folder, 'glbeam'));
end

function compile(folder, files, contents)
% Other sessions see the folder whole or not at all.
work = glbeam.internal.Folder(fileparts(folder));
for k = 1:numel(files)
    [~, name, extension] = fileparts(files{k});
    glbeam.internal.writeFile(work.file([name extension]), contents{k});
end
% The first lets the MEX file find the library beside it, and the second keeps that path from mex's shell.
restorer = glbeam.internal.setVariables({'LD_RUN_PATH', '$ORIGIN'; 'TMPDIR', '.'; 'TEMP', '.'}); %#ok<NASGU>
compileIn(work.path);
if glbeam.internal.isOctave()
    [~] = rename(work.path, folder);  % Its movefile runs a shell.
else
    [~] = movefile(work.path, folder);
end
end

function compileIn(folder)
% mex runs a shell, so it is given no path. In another folder, Octave drops relative entries from its search path.
before = {pwd, path, warning()};
back = onCleanup(@() goBack(before{:}));
warning('off', 'all');
cd(folder);
evalc('mex(''glbeam_mex.c'', ''-L.'', ''-lglbeam'')');
end

function goBack(folder, searched, warnings)
cd(folder);
if ~strcmp(path, searched)
    path(searched);
end
warning('on', 'all');
warning(warnings);
end
