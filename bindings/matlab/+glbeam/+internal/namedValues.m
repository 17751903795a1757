function values = namedValues(list, known)
% A struct of name-value pairs, among which a struct may stand for its fields. The last of a name counts, and []
% leaves it out. With KNOWN, any other name is refused.
values = struct();
k = 1;
while k <= numel(list)
    if isstruct(list{k}) && isscalar(list{k})
        pairs = [fieldnames(list{k}), struct2cell(list{k})]';
        list = [list(1:k - 1), pairs(:)', list(k + 1:end)];
        continue
    end
    name = glbeam.internal.asText('the name of an option', list{k});
    if isempty(regexp(name, '^[A-Za-z]\w*$', 'once')) || (nargin > 1 && ~any(strcmp(name, known)))
        if nargin > 1
            glbeam.internal.refuse('%s is not an option here; there are %s', name, strjoin(known, ', '));
        end
        glbeam.internal.refuse('%s is not a setting; their names are like f_number', name);
    elseif k == numel(list)
        glbeam.internal.refuse('%s has no value; options come as pairs of a name and a value', name);
    end
    values.(name) = list{k + 1};
    if isequal(size(list{k + 1}), [0 0])
        values = rmfield(values, name);
    end
    k = k + 2;
end
end
