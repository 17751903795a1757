function [facts, messages] = inspect(words, opening)
% What `glbeam info` tells of a source's acquisition, and its own notes and warnings as lines for tell.
flags = glbeam.internal.settingFlags(opening, glbeam.internal.settingTable());
[output, said] = glbeam.internal.runProgram([{'info', '--json'}, words, flags]);
report = jsondecode(output);
facts = report.acquisition;
facts.notes = reshape([{}; facts.notes], 1, []);
messages = facts.notes;
for k = 1:numel(messages)
    kind = 'note: ';
    if any(strcmp(['warning: ' messages{k}], said))
        kind = 'warning: ';
    end
    messages{k} = [kind messages{k}];
end
end
