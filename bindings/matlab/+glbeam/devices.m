function names = devices()
%DEVICES The GPUs that can beamform.
%   NAMES = glbeam.devices() lists them, best first. A beamformer's option 'device' is an index into that list.
%
%   See also glbeam.Beamformer.
report = jsondecode(glbeam.internal.runProgram({'info', '--json'}));
names = {report.devices.renderer}';
end
