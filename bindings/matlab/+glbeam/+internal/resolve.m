function [texts, transmits, messages] = resolve(source, options)
% Checks the options against a recording, and gives the texts of all settings with the automatic choices filled in.
% With 'per_transmit', TRANSMITS is the number of images of a frame.

% What needs the frames that are still to come is left as it was stated.
later = struct('mode', 'bmode', 'average', '1', 'ensemble', 'default', 'ensemble_step', 'default', ...
    'clutter_filter', 'default', 'clutter_cutoff', 'default', 'find_surface', 'false', 'estimate_delays', 'false');
if options.states('sound_speed') && strcmp(options.stated.sound_speed, 'auto')
    later.sound_speed = glbeam.internal.numbersText(source.facts.sound_speed_m_per_s, '');
end
folder = glbeam.internal.Folder();
file = folder.file('settings.toml');
[output, messages] = glbeam.internal.runProgram([{'info', '--json', ['--save-settings=' file]}, source.words, ...
    options.flags(), glbeam.internal.settingFlags(later, options.table), {'--frames=default'}]);
texts = glbeam.internal.parseSettings(glbeam.internal.readText(file));
for name = reshape(intersect(fieldnames(later), fieldnames(options.stated)), 1, [])
    texts.(name{1}) = options.stated.(name{1});
end
if isnan(source.facts.samples)
    for name = {'x', 'y', 'z', 'azimuth', 'elevation', 'distance'}
        if ~options.states(name{1})
            texts.(name{1}) = 'default';
        end
    end
end
report = jsondecode(output);
transmits = report.images.shape(2:end - 3);
end
