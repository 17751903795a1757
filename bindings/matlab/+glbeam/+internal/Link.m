classdef Link < handle
    % A helper process with a recording's parameters, which ends with the object. See glbeam.h.

    properties (Access = private, Transient)
        caller
        file
        described = ''
    end

    methods
        function self = Link(file, options, flags)
            restorer = glbeam.internal.setVariables(glbeam.internal.programVariables()); %#ok<NASGU>
            if glbeam.internal.hasMex()
                self.caller = glbeam.internal.Mex();
            else
                self.caller = glbeam.internal.Relay();
            end
            self.file = file;
            words = cellfun(@glbeam.internal.utf8, [{glbeam.internal.locate('program')}, flags, ...
                options.deviceFlags], 'UniformOutput', false);
            [status, cause] = self.caller.call('start', words{:});
            check(status, cause);
            rows = options.assignments();
            for k = 1:size(rows, 1)
                self.call('set', glbeam.internal.utf8(rows{k, 1}), glbeam.internal.utf8(rows{k, 2}));
            end
        end

        function describe(self, layout)
            key = [layout.type ' ' layout.axesText()];
            if ~strcmp(key, self.described)
                self.described = '';
                self.call('describe', glbeam.internal.utf8(self.file), uint8(layout.type), uint8(layout.axesText()));
                self.described = key;
            end
        end

        function result = call(self, command, varargin)
            % MATLAB hears Ctrl-C only outside a MEX file, so each try is short.
            timedOut = 2;
            [status, result] = self.caller.call(command, varargin{:});
            while status == timedOut
                pause(0.001);
                [status, result] = self.caller.call(command, varargin{:});
            end
            check(status, result);
        end
    end
end

function check(status, cause)
if status ~= 0
    identifiers = {'glbeam:badInput', 'glbeam:failed', 'glbeam:helperEnded', 'glbeam:failed'};
    cause = strrep(glbeam.internal.fromUtf8(cause), 'the server', 'the helper process');
    error(identifiers{status}, '%s', glbeam.internal.reworded(cause));
end
end
