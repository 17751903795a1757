classdef Source < handle
    % Where a recording lies, and how other frames take the place of its samples.

    properties (SetAccess = private)
        words       % What names it on the command line.
        file = ''   % The one that has its parameters; a demo has none.
        opening     % The texts of the settings that it is opened with.
        facts       % From inspect. Its frames are 0 if it has no samples, and its samples NaN if any will do.
        messages    % Its notes and warnings.
    end

    properties (Access = private)
        folder      % Of any temporary files.
        tried       % For each layout, what inspect told of it, or why it is refused.
    end

    methods
        function self = Source(words, values, folder, silence)
            % VALUES is a struct of settings. For a file without samples, SILENCE is a layout that suits it.
            self.words = words;
            self.folder = folder;
            self.tried = containers.Map();
            if ~strncmp(words{1}, '--', 2)
                self.file = words{1};
            end
            table = glbeam.internal.settingTable();
            self.opening = struct('acquisition', '0');
            for name = fieldnames(values)'
                glbeam.internal.asNumbers(name{1}, values.(name{1}));
                self.opening.(name{1}) = glbeam.internal.settingText(table.(name{1}), values.(name{1}));
            end
            if nargin > 3
                self.words = {silence.describe(folder, self.file)};
            end
            [self.facts, self.messages] = glbeam.internal.inspect(self.words, self.opening);
            if nargin > 3
                self.facts.frames = 0;
                self.facts.complex = false;
            end

            % What the file states wins over what was given for it. An estimate holds for all other frames.
            if isfield(values, 'sound_speed')
                self.keep('sound_speed', self.facts.sound_speed_m_per_s, table);
            end
            if isfield(values, 'center_frequency') || ...
                    ~all(cellfun(@isempty, strfind(self.facts.notes, 'estimated from the spectrum')))
                self.keep('center_frequency', self.facts.center_frequency_hz, table);
            end
        end

        function allowAnySamples(self)
            self.facts.samples = NaN;
            self.facts.complex = [];
        end

        function [values, layout] = arrange(self, RF)
            % RF as it is handed on, and its layout. Only the file's reader knows what that must be, so it is
            % asked whether the result has the recording's size.
            [values, layout] = glbeam.internal.asSamples('RF', RF);
            if isempty(self.file)
                glbeam.internal.refuse('a demo takes no other frames; load a file from `glbeam simulate`');
            elseif isequal(self.facts.complex, isreal(RF))
                kinds = {'real', 'complex'};
                glbeam.internal.refuse('RF must be %s, as the recording''s samples are', kinds{1 + isreal(RF)});
            end
            % MATLAB cannot tell (sample, channel, event) from (sample, channel, frame). The third axis counts
            % frames if each page is a whole one.
            page = layout;
            page.axes(1) = [];
            page.lengths(1) = [];
            if (ndims(RF) < 4 || size(RF, 3) == 1) && isempty(self.misfit(page))
                layout = page;
            elseif ~isempty(self.misfit(layout))
                glbeam.internal.refuse(['RF has size %s, and the recording''s frames are %s samples x %d ' ...
                    'channels x %d events: %s'], mat2str(size(RF)), samplesText(self.facts.samples), ...
                    self.facts.channels, self.facts.events, self.misfit(layout));
            end
        end
    end

    methods (Access = private)
        function keep(self, name, value, table)
            text = glbeam.internal.settingText(table.(name), value);
            if isfield(self.opening, name) && ~strcmp(text, self.opening.(name))
                self.messages{end + 1} = sprintf(['warning: the recording has its own %s of %g, which is used; ' ...
                    'to change that, give it to Beamformer'], name, value);
            end
            self.opening.(name) = text;
        end

        function cause = misfit(self, layout)
            % Empty if frames of this layout are the recording's.
            key = layout.axesText();
            if ~isKey(self.tried, key)
                self.tried(key) = self.findMisfit(layout);
            end
            cause = self.tried(key);
        end

        function cause = findMisfit(self, layout)
            scratch = glbeam.internal.Folder();
            try
                [found, said] = glbeam.internal.inspect({layout.describe(scratch, self.file)}, self.opening);
            catch failure
                if ~strcmp(failure.identifier, 'glbeam:badInput')
                    rethrow(failure);
                end
                % The user knows the file, and never saw the silent frame.
                cause = regexprep(strrep(failure.message, [self.file ': '], ''), 'RF is [\dx ]+ int8, which', 'it');
                return
            end
            own = self.facts;
            cause = '';
            if found.events ~= own.events || found.channels ~= own.channels || abs(found.samples - own.samples) > 0
                cause = sprintf('it gives %d x %d x %d', found.samples, found.channels, found.events);
                return
            end
            % The reader skips the rest of a buffer.
            used = found.events * found.frames;
            if endsWith(own.scheme, '(Verasonics)') && strcmp(layout.axes{1}, 'event') && layout.lengths(1) > used
                said{end + 1} = sprintf(['warning: RF has %d events, of which this acquisition uses %d; frames ' ...
                    'go along the fourth axis'], layout.lengths(1), used);
            end
            said = said(~ismember(said, self.messages));
            self.messages = [self.messages, said];
            glbeam.internal.tell(said);
        end
    end
end

function text = samplesText(count)
text = 'any';
if ~isnan(count)
    text = sprintf('%d', count);
end
end
