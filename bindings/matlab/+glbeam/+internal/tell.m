function tell(messages)
% Gives the program's lines of "note: ..." and "warning: ..." as warnings.
for k = 1:numel(messages)
    [kind, text] = strtok(messages{k}, ':');
    warning(['glbeam:' kind], '%s', glbeam.internal.reworded(text(3:end)));
end
end
