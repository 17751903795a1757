function words = settingFlags(texts, table)
% The command line's options for a struct of settings' texts.
words = reshape(fieldnames(texts), 1, []);
for k = 1:numel(words)
    name = words{k};
    if strcmp(table.(name).group, 'Stages')
        words{k} = ['--set=' name '=' texts.(name)];
    else
        words{k} = ['--' strrep(name, '_', '-') '=' texts.(name)];
    end
end
end
