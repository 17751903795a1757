classdef Recording < handle
    %RECORDING How channel data was acquired, and perhaps that data.
    %   It comes from glbeam.load, demo, fromVerasonics, fromMust or fromArrays. Its properties are in SI units,
    %   and [] where they are unknown.
    %
    %   See also glbeam.load, glbeam.Beamformer.

    properties (SetAccess = private)
        scheme                  % The kind of waves, and the format.
        shape                   % [samples, channels, events, frames]. Frames are 0 if it has only the parameters,
                                % and samples NaN if any number will do.
        sampling_frequency
        center_frequency        % As stated or estimated.
        transmit_frequency
        demodulation_frequency  % Of complex samples.
        bandwidth               % Of the echoes at -6 dB, in Hz.
        sound_speed
        start_time              % Of the first sample.
        frame_rate
        code                    % How events are decoded: 'none', 'hadamard' or 'matrix'.
        notes                   % What was estimated or assumed.
    end

    properties (SetAccess = private, Hidden, Transient)
        source
    end

    methods
        function self = Recording(source, reword)
            if nargin == 0 || ~isa(source, 'glbeam.internal.Source')
                glbeam.internal.refuse(['a recording comes from glbeam.load, demo, fromVerasonics, fromMust or ' ...
                    'fromArrays']);
            end
            self.source = source;
            facts = source.facts;
            self.scheme = facts.scheme;
            self.shape = [facts.samples, facts.channels, facts.events, facts.frames];
            self.code = facts.code;
            for name = {'sampling_frequency', 'center_frequency', 'transmit_frequency', 'bandwidth', 'frame_rate'}
                self.(name{1}) = facts.([name{1} '_hz']);
            end
            if facts.complex
                self.demodulation_frequency = facts.demodulation_frequency_hz;
            end
            self.sound_speed = facts.sound_speed_m_per_s;
            self.start_time = facts.start_time_s;

            messages = source.messages;
            if nargin > 1
                messages = cellfun(reword, messages, 'UniformOutput', false);
            end
            self.notes = cellfun(@(message) glbeam.internal.reworded(regexprep(message, '^\w+: ', '', 'once')), ...
                messages(:), 'UniformOutput', false);
            glbeam.internal.tell(messages);
        end

        function disp(self)
            glbeam.internal.show(self);
        end
    end
end
