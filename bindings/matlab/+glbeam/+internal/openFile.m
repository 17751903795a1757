function [id, closer] = openFile(file, mode)
% The file stays open as long as CLOSER exists.
[id, cause] = fopen(file, mode, 'ieee-le');
if id < 0
    error('glbeam:failed', '%s: %s', file, cause);
end
closer = onCleanup(@() fclose(id));
end
