"""A stream of glbeam.h in the window."""

import os
import tomllib
from types import SimpleNamespace

import glbeam
import numpy as np
import pytest
from described import difference_db
from desktop import Window, open_window, wait_for, x_server
from test_link_faults import has_ended, helpers_of

RECORD = (43, 89)
GRID = {"x": (-4e-3, 4e-3, 40), "z": (8e-3, 16e-3, 40)}


def colourful(screen):
    view = screen[60:660, 410:1180].astype(int)
    return (np.ptp(view, axis=2) > 80).sum()


def saved_settings(window, file):
    window.choose_file("ctrl+s", file)
    window.wait_for(file.exists, "the settings")
    return tomllib.loads(file.read_text())


def test_the_window_follows_the_clients_options_and_records(binary, server_name, tmp_path):
    recording = glbeam.demo("flow")
    with x_server(tmp_path) as environment, open_window(binary, ["serve"], environment, tmp_path) as window:
        window.at_rest()
        with glbeam.live.connect() as link:
            link.describe(recording)
            link.set(**GRID, f_number=1.25, dynamic_range=35)
            link.push(recording[0])
            link.read()
            assert colourful(window.at_rest()) < 100
            shown = saved_settings(window, tmp_path / "first.toml")
            assert (shown["f_number"], shown["dynamic_range"], shown["x"]) == (1.25, 35, "-4:4:40")

            (tmp_path / "answer").write_text(f"{tmp_path / 'scan.toml'}\n")
            window.click(RECORD)
            window.wait_for(lambda: not (tmp_path / "answer").exists(), "the file dialog")
            window.at_rest()
            link.set(mode="power", f_number=None)
            link.push(recording[:24])
            power = link.read()
            assert colourful(window.at_rest()) > 10_000
            shown = saved_settings(window, tmp_path / "second.toml")
            assert (shown["mode"], shown["ensemble"], shown["dynamic_range"]) == ("power", 24, 35)
            assert shown["f_number"] != 1.25
            window.quit()
            with pytest.raises(ConnectionError, match="no server"):
                link.push(recording[0])

    again = glbeam.load(tmp_path / "scan.toml")
    assert (
        difference_db(glbeam.Beamformer(again, settings=tmp_path / "scan-settings.toml")(again), power) < -80
    )


def test_a_started_window_shows_frames_and_closes_with_its_link(monkeypatch, tmp_path):
    recording = glbeam.demo("flow")
    with x_server(tmp_path) as environment:
        monkeypatch.setenv("DISPLAY", environment["DISPLAY"])
        with glbeam.live.start(window=True) as link:
            (helper,) = helpers_of(os.getpid())
            link.describe(recording)
            link.set(**GRID, colormap="ember")
            link.push(recording[0])
            window = Window(SimpleNamespace(poll=lambda: None), environment, tmp_path)
            wait_for(lambda: colourful(window.screen()) > 10_000, "the image")
        assert has_ended(helper)
