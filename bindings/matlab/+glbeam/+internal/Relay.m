classdef Relay < handle
    % Stands in for the MEX file of a viewer: the program glbeam-relay makes each call, from files. It ends when
    % their folder goes, or MATLAB does. relay.cpp tells what the files hold.

    properties (Access = private, Transient)
        folder
        holder
        count = 0
    end

    methods
        function self = Relay()
            self.folder = glbeam.internal.Folder();
            if ispc
                % Windows cannot remove an open file.
                held = self.folder.file('held');
                command = ['start "" /b "%GLBEAM_PROGRAM%" "%GLBEAM_FOLDER%" "%GLBEAM_HELD%" ' ...
                    '<nul >nul 2>"%GLBEAM_FOLDER%\messages"'];
            else
                held = ['/proc/' strtok(glbeam.internal.readText('/proc/self/stat'))];
                command = ['exec /bin/sh -c ''"$GLBEAM_PROGRAM" "$GLBEAM_FOLDER" "$GLBEAM_HELD" ' ...
                    '</dev/null >/dev/null 2>"$GLBEAM_FOLDER/messages" &'''];
            end
            program = glbeam.internal.locate('relay');
            if ~isfile(program)
                error('glbeam:failed', '%s is missing', program);
            end
            restorer = glbeam.internal.setVariables({'GLBEAM_PROGRAM', program
                'GLBEAM_FOLDER', self.folder.path; 'GLBEAM_HELD', held}); %#ok<NASGU>
            [~] = system(command);
            [~, self.holder] = glbeam.internal.openFile(self.folder.file('held'), 'w');
        end

        function [status, cause] = call(self, command, varargin)
            request = self.folder.file(sprintf('%d', self.count + 1));
            if strcmp(command, 'push')
                glbeam.internal.writeFile([request '.frames'], varargin{1});
                varargin = {};
            end
            words = [{uint8(command)}, varargin];
            words(2, :) = {uint8(0)};
            glbeam.internal.writeFile([request '.words'], [words{:}]);
            glbeam.internal.writeFile([request '.ready'], uint8(0));
            self.count = self.count + 1;

            patience = 60;  % Seconds, which is more than the relay gives any call.
            started = tic;
            while ~isfile([request '.reply'])
                if toc(started) > patience
                    error('glbeam:helperEnded', 'glbeam-relay does not answer. %s', ...
                        glbeam.internal.readText(self.folder.file('messages')));
                end
                pause(0.002);
            end
            reply = glbeam.internal.readBytes([request '.reply']);
            status = double(reply(1));
            cause = reply(2:end);
        end

        function delete(self)
            self.holder = [];
            self.folder = [];
        end
    end
end
