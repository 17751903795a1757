classdef Options
    % What a recording is beamformed with, as the program and the link take it.

    properties (SetAccess = private)
        table               % From settingTable.
        texts = struct()    % Of the settings that were given.
        stated = struct()   % The same, over those of the settings file.
        opening             % The texts that the recording is opened with.
        file = {}
        stages = {}
        deviceFlags = {}
    end

    methods
        function self = Options(recording, pairs, forWindow)
            if ~isa(recording, 'glbeam.Recording')
                glbeam.internal.refuse(['the recording must come from glbeam.load, demo, fromVerasonics, ' ...
                    'fromMust or fromArrays, and not be a %s'], class(recording));
            elseif isempty(recording.source)
                glbeam.internal.refuse('a recording cannot be saved or sent to a worker; open it again here');
            end
            values = glbeam.internal.namedValues(pairs);
            if isfield(values, 'stages')
                self.stages = glbeam.internal.fileNames('stages', values.stages);
            end
            if isfield(values, 'settings')
                self.file = {glbeam.internal.fileName('settings', values.settings)};
                if ~isfile(self.file{1})
                    glbeam.internal.refuse('%s: no such settings file', self.file{1});
                end
                self.stated = glbeam.internal.parseSettings(glbeam.internal.readText(self.file{1}));
            end
            self.deviceFlags = flagsOfDevice(values, forWindow);
            self.table = glbeam.internal.settingTable(self.stages);
            self = self.on(recording);

            for name = reshape(setdiff(fieldnames(values), {'stages', 'settings', 'device', 'gpu_memory'}), 1, [])
                setting = findSetting(self.table, name{1}, forWindow);
                value = values.(name{1});
                if strcmp(name{1}, 'trace_weights') && ~isvector(value) && size(value, 2) ~= recording.shape(2)
                    glbeam.internal.refuse('trace_weights must be (event, channel) for %d channels, not %s', ...
                        recording.shape(2), mat2str(size(value)));
                end
                self = self.with(name{1}, glbeam.internal.settingText(setting, value));
            end
        end

        function self = with(self, name, text)
            self.texts.(name) = text;
            self.stated.(name) = text;
        end

        function yes = states(self, name)
            yes = isfield(self.stated, name) && ~strcmp(self.stated.(name), 'default');
        end

        function self = on(self, recording)
            % For this recording, so that it opens as it did at first.
            self.opening = recording.source.opening;
        end

        function words = flags(self)
            % For the command line.
            words = [self.deviceFlags, cellfun(@(file) ['--settings=' file], self.file, 'UniformOutput', false), ...
                cellfun(@(stage) ['--stage=' stage], self.stages, 'UniformOutput', false), ...
                glbeam.internal.settingFlags(self.passed(), self.table)];
        end

        function rows = assignments(self)
            % For the link: a row of name and text each. 'frames' selects from recordings, never from arrays.
            passing = self.passed();
            passing = rmfield(passing, intersect(fieldnames(passing), {'frames'}));
            rows = [repmat({'stage'}, numel(self.stages), 1), self.stages(:)
                repmat({'settings'}, numel(self.file), 1), self.file(:)
                fieldnames(passing), struct2cell(passing)];
        end

        function merged = passed(self)
            % A stated sound speed or frequency wins over the recording's, even from a settings file.
            merged = self.texts;
            for name = fieldnames(self.opening)'
                if strcmp(name{1}, 'acquisition') || ~self.states(name{1})
                    merged.(name{1}) = self.opening.(name{1});
                end
            end
        end
    end
end

function setting = findSetting(table, name, forWindow)
if ~isfield(table, name)
    names = fieldnames(table);
    near = names(strncmpi(strrep(names, '_', ''), strrep(name, '_', ''), min(4, numel(name))));
    hint = '';
    if ~isempty(near)
        hint = ['; did you mean ' strjoin(near', ' or ') '?'];
    end
    glbeam.internal.refuse('%s is not a setting%s', name, hint);
end
setting = table.(name);
if strcmp(name, 'acquisition')
    glbeam.internal.refuse('acquisition is chosen as a recording is opened; give it to load or fromVerasonics');
elseif strcmp(setting.group, 'Display') && ~forWindow
    glbeam.internal.refuse('%s is a setting of pictures; give it to save, view or Viewer', name);
end
end

function flags = flagsOfDevice(values, forWindow)
flags = {};
if isfield(values, 'device')
    if forWindow
        glbeam.internal.refuse('device cannot be chosen for the window, which runs on the display''s GPU');
    end
    device = glbeam.internal.fromZero('device', values.device);
    flags{end + 1} = ['--device=' glbeam.internal.numbersText(device, ',')];
end
if isfield(values, 'gpu_memory')
    bytes = glbeam.internal.asNumbers('gpu_memory', values.gpu_memory);
    if ~isscalar(bytes) || bytes < 1e5 || bytes > 1e15
        glbeam.internal.refuse('gpu_memory must be a number of bytes, such as 2e9');
    end
    flags{end + 1} = sprintf('--gpu-memory=%.0f', bytes);
end
end
