classdef Viewer < handle
    %VIEWER Show frames in the window as they arrive.
    %   V = glbeam.Viewer(R, NAME, VALUE, ...) opens the window for frames that are acquired as the recording R
    %   describes. It takes the options of glbeam.Beamformer but 'device', and the settings of pictures, such as
    %   'dynamic_range'. The window closes when V is deleted or cleared.
    %
    %   Example:
    %     v = glbeam.Viewer(glbeam.fromVerasonics(Trans, TX, TW, Receive, Event, Resource));
    %     v.push(RcvData{1}(:, :, 1));
    %
    %   See also glbeam.Viewer/push, glbeam.view, glbeam.Beamformer.

    properties (Access = private, Transient)
        source
        link = []
    end

    methods
        function self = Viewer(recording, varargin)
            narginchk(1, Inf);
            options = glbeam.internal.Options(recording, varargin, true);
            self.source = recording.source;
            if isempty(self.source.file)
                glbeam.internal.refuse('a demo takes no other frames; show it with glbeam.view');
            end
            [~, ~, messages] = glbeam.internal.resolve(self.source, options);
            glbeam.internal.tell(messages(~ismember(messages, self.source.messages)));
            self.link = glbeam.internal.Link(self.source.file, options, {});
        end

        function shown = push(self, RF)
            %PUSH Hand frames to the window.
            %   V.push(RF) takes what glbeam.Beamformer/beamform takes, and returns once it is copied. It waits
            %   only while three pushes are queued.
            %
            %   SHOWN = V.push(RF) is false once the window has been closed. That gives one warning and no error, so
            %   that a scanner runs on.
            narginchk(2, 2);
            if ~isempty(self.link)
                [frames, layout] = self.source.arrange(RF);
                try
                    self.link.describe(layout);
                    self.link.call('push', frames);
                catch failure
                    if ~strcmp(failure.identifier, 'glbeam:helperEnded')
                        rethrow(failure);
                    end
                    self.link = [];
                    warning('glbeam:closed', 'the window is closed, so frames are no longer shown (%s)', ...
                        failure.message);
                end
            end
            if nargout > 0
                shown = ~isempty(self.link);
            end
        end

        function delete(self)
            %DELETE Close the window. Clearing the viewer does so too.
            self.link = [];
        end
    end
end
