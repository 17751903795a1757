classdef Layout
    % How frames lie in an array or a file.

    properties
        type      % As NumPy names it.
        axes      % Those of one frame, the slowest first.
        lengths
    end

    methods
        function self = Layout(type, names, lengths)
            self.type = type;
            self.axes = names;
            self.lengths = lengths;
        end

        function text = axesText(self)
            % For glbeam_describe.
            pairs = [self.axes; num2cell(self.lengths)];
            text = sprintf('%s=%d,', pairs{:});
            text(end) = [];
        end

        function text = dataTable(self, file)
            % For a description.
            text = sprintf('[data]\nfile = "%s"\ntype = "%s"\naxes = ["frame", "%s"]\nshape = [-1%s]\n', ...
                file, self.type, strjoin(self.axes, '", "'), sprintf(', %d', self.lengths));
        end

        function file = describe(self, folder, parameters, values)
            % Writes a description of VALUES, or of one silent frame, in place of the samples of a file.
            if ~isempty(regexp(parameters, '[\x01-\x1f]', 'once')) || (~ispc && any(parameters == '\'))
                error('glbeam:failed', ['%s: to take other frames, the path can have no backslash and no control ' ...
                    'character'], parameters);
            end
            samples = folder.file('given_rf.bin');
            if nargin > 3
                glbeam.internal.writeFile(samples, values);
            else
                self.type = 'int8';
                glbeam.internal.writeFile(samples, int8(0), prod(self.lengths) - 1);
            end
            quoted = strrep(strrep(parameters, '\', '/'), '"', '\"');
            file = folder.file('frames.toml');
            glbeam.internal.writeFile(file, ['version = 1' newline 'parameters = "' quoted '"' newline ...
                self.dataTable('given_rf.bin') 'frames_in_order = true' newline]);
        end
    end
end
