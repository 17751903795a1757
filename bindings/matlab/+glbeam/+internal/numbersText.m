function text = numbersText(numbers, separator)
% Fifteen digits, so that a change of unit leaves 0.3 as 0.3.
text = sprintf(['%.15g' separator], numbers);
text = text(1:end - numel(separator));
end
