"""What users stored with a release opens whole. The files in stored/ are as saved, and never change."""

import tomllib
from pathlib import Path

import numpy as np

STORED = Path(__file__).parent / "stored"


def test_settings_of_version_1_keep_every_value(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = STORED / "settings-1.toml"
    cli("capture", "--demo=flow", "--settings", stored, "-o", "file.npy", "--save-settings", "again.toml")
    again = tomllib.loads((tmp_path / "again.toml").read_text())
    for key, value in tomllib.loads(stored.read_text()).items():
        assert key == "version" or again[key] == value, key

    flags = ["--frames=2:8", "--mode=velocity", "--dead-channels=3,5,6", "--x=-2:2:12", "--z=10:14:16"]
    cli("capture", "--demo=flow", *flags, "--time-offset=0.1", "--sound-speed=1530", "-o", "flags.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "file.npy"), np.load(tmp_path / "flags.npy"))
