classdef Folder < handle
    % A temporary folder, which goes with the object.

    properties (SetAccess = private, Transient)
        path = ''
    end

    methods
        function self = Folder(parent)
            if nargin == 0
                parent = tempdir;
            end
            [~, name] = fileparts(tempname);
            folder = glbeam.internal.fileName('the temporary folder', fullfile(parent, ['glbeam-' name]));
            [made, cause] = mkdir(folder);
            if ~made
                error('glbeam:failed', '%s: %s', folder, cause);
            end
            self.path = folder;
        end

        function name = file(self, name)
            name = [self.path filesep name];
        end

        function delete(self)
            if isempty(self.path)
                return
            end
            if glbeam.internal.isOctave()
                confirm_recursive_rmdir(false, 'local');
            end
            [~] = rmdir(self.path, 's');
            self.path = '';
        end
    end
end
