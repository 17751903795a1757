classdef Mex < handle
    % One link of the MEX file, which is closed with the object.

    properties (Access = private, Transient)
        id = []
    end

    methods
        function [status, result] = call(self, command, varargin)
            if strcmp(command, 'start')
                [status, result] = glbeam_mex(command, varargin{:});
                if status == 0
                    self.id = result;
                end
            else
                [status, result] = glbeam_mex(command, self.id, varargin{:});
            end
        end

        function delete(self)
            if ~isempty(self.id)
                [~, ~] = glbeam_mex('close', self.id);
                self.id = [];
            end
        end
    end
end
