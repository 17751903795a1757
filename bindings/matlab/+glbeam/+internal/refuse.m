function refuse(format, varargin)
% The error for bad input.
error('glbeam:badInput', '%s', sprintf(format, varargin{:}));
end
