"""fetch_python.py PLATFORM VERSION FOLDER installs conda-forge's Python for linux-64 or win-64."""

import asyncio
import sys
from pathlib import Path

import rattler

SYSTEMS = {"linux-64": {"__unix": "0", "__linux": "6", "__glibc": "2.36"}, "win-64": {"__win": "10"}}


async def fetch(platform, version, folder):
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(release), rattler.BuildString("0")
        )
        for name, release in SYSTEMS[platform].items()
    ]
    # Not the build without a GIL, whose modules are of another kind.
    wanted = [f"python={version}", f"python_abi {version}.* *_cp{version.replace('.', '')}"]
    records = await rattler.solve(
        ["conda-forge"], wanted, platforms=[platform, "noarch"], virtual_packages=system
    )
    await rattler.install(records, folder, platform=rattler.Platform(platform), show_progress=False)
    (folder / "fetched").touch()


if __name__ == "__main__":
    platform, version, folder = sys.argv[1:]
    if not Path(folder, "fetched").exists():
        asyncio.run(fetch(platform, version, Path(folder)))
