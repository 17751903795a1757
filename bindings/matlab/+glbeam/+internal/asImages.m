function images = asImages(values, transmits)
% From the program's (part, x, y, z, image) to (z, x, y, frame), or with TRANSMITS to (z, x, y, transmit, frame).
values = permute(values, [4 2 3 5 1]);
images = values(:, :, :, :, 1);
if ~isempty(transmits)
    images = reshape(images, size(images, 1), size(images, 2), size(images, 3), transmits, []);
end
if size(values, 5) == 3
    images = values;  % Vectors, with their parts last.
elseif size(values, 5) == 2
    images = complex(images, reshape(values(:, :, :, :, 2), size(images)));
end
end
