function [output, messages] = runProgram(words)
% Runs the glbeam program with these arguments. Gives what it printed, and its notes and warnings, a line each.
%
% MATLAB starts programs only through a shell. So the arguments go into a file, and the command is fixed text.
folder = glbeam.internal.Folder();
words(2, :) = {char(0)};
glbeam.internal.writeFile(folder.file('arguments'), [words{:}]);
if ispc
    % If a command starts with a quote, cmd takes that and the last one away.
    command = ['<nul "%GLBEAM_PROGRAM%" --arguments "%GLBEAM_FOLDER%\arguments" ' ...
        '>"%GLBEAM_FOLDER%\output" 2>"%GLBEAM_FOLDER%\messages"'];
else
    % MATLAB takes the user's shell, which may have another syntax.
    command = ['exec /bin/sh -c ''exec "$GLBEAM_PROGRAM" --arguments "$GLBEAM_FOLDER/arguments" ' ...
        '</dev/null >"$GLBEAM_FOLDER/output" 2>"$GLBEAM_FOLDER/messages"'''];
end
restorer = glbeam.internal.setVariables([glbeam.internal.programVariables()
    {'GLBEAM_PROGRAM', glbeam.internal.locate('program'); 'GLBEAM_FOLDER', folder.path}]); %#ok<NASGU>
[status, said] = system(command);
if isfile(folder.file('messages'))
    said = glbeam.internal.readText(folder.file('messages'));
end
messages = regexprep(glbeam.internal.textLines(said), '^glbeam: ', '');
told = ~cellfun(@isempty, regexp(messages, '^(note|warning): ', 'once'));
if status ~= 0
    cause = glbeam.internal.reworded(strjoin(messages(~told), newline));
    if status == 2
        glbeam.internal.refuse('%s', cause);
    elseif isempty(cause)
        cause = sprintf('the glbeam program was stopped, with status %d', status);
    end
    error('glbeam:failed', '%s', cause);
end
messages = messages(told);
output = glbeam.internal.readText(folder.file('output'));
end
