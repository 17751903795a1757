function glbeamShow(RData)
% An external processing function for a Verasonics script, which shows each frame in glbeam's window.
persistent viewer
if isempty(viewer)
    structs = evalin('base', '{Trans, TX, TW, Receive, Event, Resource}');
    viewer = glbeam.Viewer(glbeam.fromVerasonics(structs{:}), 'dynamic_range', 60);
end
viewer.push(RData);
end
