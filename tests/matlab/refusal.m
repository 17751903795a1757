function text = refusal(call)
% The identifier and the message of the error that CALL gives.
text = 'no error';
try
    call();
catch failure
    text = [failure.identifier ' ' failure.message];
end
end
