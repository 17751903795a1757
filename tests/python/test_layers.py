"""Each folder includes only what the architecture lets it use."""

import re

MODEL = {"core/model", "generated", "meta/schema.hpp", "meta/medium.hpp"}
SETTINGS = MODEL | {"core/settings"}
SCHEMES = SETTINGS | {"core/schemes"}
GL = {"core/gl", "core/os", "generated", "meta/schema.hpp", "meta/medium.hpp"}
GRAPH = SETTINGS | GL | {"core/graph"}
CORE = {"core", "generated", "meta/schema.hpp", "meta/medium.hpp"}
LIBC_ONLY = {"core/os/sockets.hpp", "core/os/process.hpp", "core/os/threads.hpp"}

# A file belongs to the longest folder that holds it, and may include from that folder and from these.
MAY_USE = {
    "meta": set(),
    "core/os": set(),
    "core/model": MODEL,
    "core/settings": SETTINGS | {"meta/compiler"},
    "core/schemes": SCHEMES,
    "core/io": SCHEMES | {"core/os"},
    "core/simulate": SCHEMES,
    "core/gl": GL,
    "core/graph": GRAPH,
    "core/stages": GRAPH | SCHEMES,
    "core/render": MODEL | GL,
    "core/pipeline": GRAPH | SCHEMES | {"core/io", "core/render", "core/simulate", "core/stages"},
    "core/viewer": GRAPH | SCHEMES | {"core/pipeline", "core/render", "core/stages"},
    "core/live": CORE,
    "app": CORE,
    "bindings/python": CORE,
    # MATLAB brings its own HDF5 and C++ runtime, so the client knows nothing but the protocol.
    "bindings/client": {"core/live/protocol", *LIBC_ONLY, "generated"},
    "bindings/matlab": {"bindings/link/glbeam.h"},
    "bindings/link": {"bindings/client/system.hpp", "core/live/protocol", "core/os/helper_process.hpp"},
}

# Headers that only some folders may include.
ONLY_IN = {
    r"GLFW/|imgui|backends/imgui": ("app/",),
    r"CLI/": ("app/command_line.cpp",),
    r"core/stages/.*/reference": ("core/stages/", "app/bench/", "core/viewer/channel_data.cpp"),
    r"glad/": ("core/gl/", "core/render/", "app/"),
    r"unistd|sys/(?!stat)|spawn|poll\.h|pthread|EGL/|core/os/linux/": ("core/os/linux/",),
    r"windows\.h|io\.h|GL/|core/os/windows/": ("core/os/windows/",),
    r"fcntl|sys/stat|csignal": ("core/os/linux/", "core/os/windows/"),
}


def faults(path, text):
    folders = [folder for folder in MAY_USE if path.startswith(folder + "/")]
    if not folders:
        return [f"{path} is in no folder of the table"]
    folder = max(folders, key=len)
    found = []
    for bracket, header in re.findall(r'^\s*#\s*include\s*(["<])(.*?)[">]', text, re.MULTILINE):
        of_project = bracket == '"' and "/" in header
        allowed = not of_project or header.startswith((folder + "/", *MAY_USE[folder]))
        confined = any(
            re.match(name, header) and not path.startswith(users) for name, users in ONLY_IN.items()
        )
        if confined or not allowed:
            found.append(f"{path} may not include {header}")
    if re.search(r"^\s*#\s*(if|elif).*(_WIN|linux|MINGW|_MSC_|unix)", text, re.MULTILINE):
        found.append(f"{path} may not ask which system it is for")
    return found


def test_includes_follow_the_table(root):
    files = [
        file
        for top in ("meta", "core", "app", "bindings")
        for file in (root / top).rglob("*")
        if file.suffix in (".cpp", ".hpp", ".c", ".h")
    ]
    assert files
    assert [fault for file in files for fault in faults(str(file.relative_to(root)), file.read_text())] == []


def test_a_forbidden_include_is_found():
    assert faults("core/io/a.cpp", '#include "core/model/grid.hpp"\n#include <vector>') == []
    assert faults("core/io/a.cpp", '#include "core/gl/buffer.hpp"')
    assert faults("core/viewer/a.cpp", "#include <imgui.h>")
    assert faults("app/capture.cpp", '#include "core/stages/beamform/reference.hpp"')
    assert faults("core/io/a.cpp", "#include <windows.h>")
    assert faults("core/os/a.cpp", "#include <unistd.h>")
    assert faults("core/io/a.cpp", "#ifdef _WIN32")
    assert faults("core/new/a.cpp", "")
