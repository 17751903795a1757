classdef Beamformer < handle
    %BEAMFORMER From channel data to images.
    %   B = glbeam.Beamformer(R, NAME, VALUE, ...) beamforms the recording R, and other frames that were acquired in
    %   the same way. The names are the options of `glbeam capture` with underscores. Values are in SI units, and
    %   indices count from 1. What is left out, or [], is chosen from the recording. For example:
    %
    %     'x', 'y', 'z'    evenly spaced positions, or one
    %     'f_number'       depth over the width of the receive aperture
    %     'dead_channels'  a list of those to leave out
    %     'mode'           'bmode', or 'power', 'velocity' or 'vector' for Doppler
    %     'settings'       a settings file, which the other options override
    %     'stages'         .meta files of your own stages, whose settings are options too
    %     'device'         an index into glbeam.devices()
    %     'gpu_memory'     in bytes
    %
    %   A struct, such as another beamformer's settings, stands for its fields and their values.
    %
    %   Example:
    %     r = glbeam.demo('plane-wave');
    %     b = glbeam.Beamformer(r, 'frames', 1, 'f_number', 1.5);
    %     image = b.beamform(r);
    %     imagesc(b.x, b.z, 20 * log10(abs(image)))
    %
    %   See also glbeam.Beamformer/beamform, glbeam.Beamformer/save, glbeam.load, glbeam.Viewer.

    properties (SetAccess = private)
        x          % Lateral positions, along the images' second axis; [] for a sector.
        y          % Elevation positions, along the third.
        z          % Depths, along the first.
        settings   % All options, with the automatic choices of the latest call filled in.
    end

    properties (Access = private, Transient)
        recording
        options
        transmits
        link = []
        resolved = ''   % The settings file that the properties are from.
        told = {}
    end

    methods
        function self = Beamformer(recording, varargin)
            narginchk(1, Inf);
            self.options = glbeam.internal.Options(recording, varargin, false);
            if ~self.options.states('precision')
                self.options = self.options.with('precision', 'full');
            end
            self.recording = recording;
            [texts, self.transmits, messages] = glbeam.internal.resolve(recording.source, self.options);
            self.take(texts);
            self.tell(messages, recording);
        end

        function images = beamform(self, samples)
            %BEAMFORM Images of frames, or of a recording.
            %   IMAGES = B.beamform(RF) takes (sample, channel, event, frame), and gives single values of size
            %   (z, x, y, frame): complex echoes, or real ones for Doppler. RF is what the recording's file would
            %   hold. If each RF(:, :, k) is a whole frame, as with one event or a Verasonics buffer, the third
            %   axis counts frames.
            %
            %   IMAGES = B.beamform(R) beamforms a recording's own frames, or those that 'frames' selects.
            %
            %   With 'per_transmit', the size is (z, x, y, transmit, frame). With the mode 'vector', vx, vy and vz
            %   lie along a fifth axis.
            narginchk(2, 2);
            if isa(samples, 'glbeam.Recording') || ~glbeam.internal.hasMex()
                folder = glbeam.internal.Folder();
                self.capture(samples, folder, {['--output=' folder.file('images.npy')]}, ...
                    folder.file('settings.toml'));
                values = glbeam.internal.readImages(folder.file('images.npy'), strcmp(self.settings.mode, 'vector'));
            else
                values = self.throughMemory(samples);
            end
            images = glbeam.internal.asImages(values, self.transmits);
        end

        function save(self, samples, files, varargin)
            %SAVE Beamform frames, or a recording, into files.
            %   B.save(RF, FILES) and B.save(R, FILES) write one file, or each of a cell array, as `glbeam capture`
            %   does. The extension picks the format: .png, .mat, .npy, .uff or .nrrd. Pictures are numbered from 0.
            %
            %   B.save(..., NAME, VALUE) takes the settings of pictures, such as 'dynamic_range' and 'axes', and
            %     'targets'   a CSV file for the brightest maxima
            %     'settings'  a TOML file for all settings
            narginchk(3, Inf);
            folder = glbeam.internal.Folder();
            words = cellfun(@(file) ['--output=' file], glbeam.internal.fileNames('the file''s name', files), ...
                'UniformOutput', false);
            table = self.options.table;
            names = fieldnames(table)';
            names = names(cellfun(@(name) strcmp(table.(name).group, 'Display'), names));
            values = glbeam.internal.namedValues(varargin, [{'targets', 'settings'}, names]);
            texts = struct();
            for name = names(isfield(values, names))
                texts.(name{1}) = glbeam.internal.settingText(table.(name{1}), values.(name{1}));
            end
            if isfield(values, 'targets')
                words{end + 1} = ['--targets=' glbeam.internal.fileName('targets', values.targets)];
            end
            saved = folder.file('settings.toml');
            if isfield(values, 'settings')
                saved = glbeam.internal.fileName('settings', values.settings);
            end
            self.capture(samples, folder, [words, glbeam.internal.settingFlags(texts, table)], saved);
        end

        function disp(self)
            glbeam.internal.show(self);
        end

        function delete(self)
            %DELETE End the helper process. Clearing the beamformer does so too.
            self.link = [];
        end
    end

    methods (Access = private)
        function capture(self, samples, folder, outputs, saved)
            chosen = self.options;
            if isa(samples, 'glbeam.Recording')
                owner = samples;
                if owner.shape(4) == 0
                    glbeam.internal.refuse('the recording has no samples of its own; pass RF in its place');
                elseif owner.shape(3) ~= self.recording.shape(3) && ~isempty(self.transmits)
                    glbeam.internal.refuse('with per_transmit, the recording must have %d events, not %d', ...
                        self.recording.shape(3), owner.shape(3));
                end
                chosen = chosen.on(owner);
                words = owner.source.words;
            else
                owner = self.recording;
                [values, layout] = owner.source.arrange(samples);
                words = {layout.describe(folder, owner.source.file, values)};
                chosen = chosen.with('frames', 'default');
            end
            % Pictures and demos would have only the first.
            if ~chosen.states('frames')
                chosen = chosen.with('frames', '0:');
            end
            [~, messages] = glbeam.internal.runProgram([{'capture', ['--save-settings=' saved]}, words, ...
                chosen.flags(), outputs]);
            self.read(glbeam.internal.readText(saved));
            self.tell(messages, owner);
        end

        function values = throughMemory(self, samples)
            [frames, layout] = self.recording.source.arrange(samples);
            % Only this call holds the link while it works, so Ctrl-C or an error ends the helper with its work.
            working = self.takeLink();
            working.describe(layout);
            working.call('push', frames);
            try
                values = working.call('read');
            catch failure
                if isempty(strfind(failure.message, 'is no ensemble')) %#ok<STREMP>
                    rethrow(failure);
                end
                glbeam.internal.refuse('Doppler and clutter filters need at least 2 frames, and there is only 1');
            end
            notes = glbeam.internal.fromUtf8(working.call('notes'));
            self.read(glbeam.internal.fromUtf8(working.call('get', uint8('settings'))));
            self.link = working;
            if isempty(values)
                glbeam.internal.refuse('RF has too few frames to fill an ensemble or an average');
            end
            % These calls are no stream.
            notes = regexprep(notes, 'note: the settings file''s frames[^\n]*|, which await more', '');
            self.tell(glbeam.internal.textLines(notes), self.recording);
        end

        function working = takeLink(self)
            working = self.link;
            self.link = [];
            if ~isempty(working)
                try
                    working.call('restart');
                    working.call('notes');  % This shows whether the helper still runs.
                    return
                catch failure
                    if ~strcmp(failure.identifier, 'glbeam:helperEnded')
                        rethrow(failure);
                    end
                end
            end
            working = glbeam.internal.Link(self.recording.source.file, self.options, {'--headless'});
        end

        function read(self, file)
            if ~strcmp(file, self.resolved)
                self.take(glbeam.internal.parseSettings(file));
                self.resolved = file;
            end
        end

        function take(self, texts)
            values = struct();
            for setting = reshape(struct2cell(self.options.table), 1, [])
                if ~any(strcmp(setting{1}.group, {'Source', 'Display'}))
                    values.(setting{1}.name) = glbeam.internal.settingValue(setting{1}, texts.(setting{1}.name));
                end
            end
            if ~isempty(self.options.stages)
                values.stages = self.options.stages;
            end
            self.settings = values;
            self.x = values.x;
            self.y = values.y;
            self.z = values.z;
        end

        function tell(self, messages, owner)
            % A note is told once, and a warning each time unless it is the recording's.
            messages = messages(~ismember(messages, [owner.source.messages, self.told]));
            self.told = [self.told, messages(strncmp(messages, 'note', 4))];
            glbeam.internal.tell(messages);
        end
    end
end
