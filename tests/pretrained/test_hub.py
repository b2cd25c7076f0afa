import errno
import itertools
import json
import os
import shutil
import socket
from types import SimpleNamespace

import httpx2
import pytest

from alg_desktop import downloads
from alg_desktop.errors import Cancelled, InputError
from alg_desktop.pretrained import hub
from alg_desktop.pretrained.library import Library
from tests.pretrained.loopback_hub import WEIGHTS, serving


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "LONG_PAUSES", (0.001,) * 4)
    with serving(tmp_path, monkeypatch) as running:
        yield running


def get(name="school/tiny", **hooks):
    return hub.download(hub.describe(name), Library(), **hooks)


def left_behind():
    return list(Library().folder.glob("*"))


def test_size_and_licence_are_known_before_any_weights_move(server):
    server.files["pytorch_model.bin"] = server.files["modeling.py"] = b"never fetched"
    offer = hub.describe("school/tiny")
    assert offer.licence == "mit"
    assert {each.name for each in offer.files} == {"config.json", "tokenizer.json", WEIGHTS}
    assert offer.size == sum(len(server.files[each.name]) for each in offer.files)
    assert ("GET", WEIGHTS) not in server.requests
    assert not left_behind()


def test_a_download_reports_progress_is_listed_and_can_be_removed(server, home):
    steps = []
    model = get(progress=lambda done, total: steps.append(done / total))
    assert steps == sorted(steps)
    assert steps[-1] == 1
    assert model.folder.is_relative_to(home)
    assert (model.folder / WEIGHTS).read_bytes() == server.files[WEIGHTS]
    assert json.loads((model.folder / "download.json").read_text())["version"] == 2
    assert Library().installed() == [model] == [Library().find("TINY")]
    Library().remove("school/tiny")
    assert not left_behind()


def test_a_renamed_model_is_found_by_its_old_name(server):
    assert get("old-school/tiny") == Library().find("old-school/tiny")
    assert Library().installed()[0].name == "school/tiny"


@pytest.mark.slow
def test_shards_are_fetched(server):
    server.files["one.safetensors"] = server.files.pop(WEIGHTS)
    index = {"weight_map": {"wte.weight": "one.safetensors"}}
    server.files[f"{WEIGHTS}.index.json"] = json.dumps(index).encode()
    assert (get().folder / "one.safetensors").exists()


@pytest.mark.slow
def test_a_dropped_connection_is_resumed(server):
    server.bytes_per_connection = 20_000
    assert (get().folder / WEIGHTS).read_bytes() == server.files[WEIGHTS]
    assert server.requests.count(("GET", WEIGHTS)) > 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ({"storage_status": 403}, "answered 403"),
        ({"corrupts": True}, "arrived damaged"),
        ({"refusal": (503, {}, b"")}, "error 503"),
        ({"refusal": (403, {"X-Error-Code": "GatedRepo"}, b"")}, "accepted its terms"),
        ({"refusal": (200, {}, b"<html>Hotel wifi</html>")}, "sign in first"),
    ],
)
def test_a_failed_download_is_named_and_leaves_nothing(server, trouble, cause):
    vars(server).update(trouble)
    with pytest.raises(InputError, match=cause):
        get()
    assert not left_behind()


def test_passing_trouble_near_the_end_is_waited_out(server):
    server.bytes_per_connection = len(server.files[WEIGHTS]) * 9 // 10
    server.outages = [503, 429, None]
    assert (get().folder / WEIGHTS).read_bytes() == server.files[WEIGHTS]
    assert not server.outages


@pytest.mark.slow
def test_after_a_long_outage_the_next_try_carries_on(server):
    most = server.bytes_per_connection = len(server.files[WEIGHTS]) * 9 // 10
    server.outages = [503] * 4
    with pytest.raises(InputError, match=r"answered 503.*carry on"):
        get()
    assert not Library().installed()
    server.headers.clear()
    model = get()
    assert (model.folder / WEIGHTS).read_bytes() == server.files[WEIGHTS]
    assert server.headers[-1]["Range"] == f"bytes={most}-"
    assert left_behind() == [model.folder]


@pytest.mark.slow
@pytest.mark.parametrize("trouble", [{"honours_ranges": False}, {"bytes_per_connection": 0}])
def test_a_download_that_gets_no_further_gives_up(server, trouble):
    vars(server).update({"bytes_per_connection": 20_000} | trouble)
    with pytest.raises(InputError, match="connection failed"):
        get()


@pytest.mark.slow
def test_waiting_for_the_server_can_be_cancelled(server, monkeypatch):
    monkeypatch.setattr(downloads, "LONG_PAUSES", (3600,))
    server.bytes_per_connection, server.outages, polls = 20_000, [503], itertools.count()
    with pytest.raises(Cancelled):
        get(cancelled=lambda: server.requests.count(("GET", WEIGHTS)) == 2 and next(polls) > 2)
    assert server.outages


def test_the_hub_hears_nothing_about_this_computer(server, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    monkeypatch.setenv("AI_AGENT", "launcher")
    get()
    assert {name for _, name in server.requests} == {"tiny", *server.files}
    for headers in server.headers:
        assert "Authorization" not in headers
        assert "agent/" not in headers["User-Agent"]


@pytest.mark.parametrize(
    ("scheme", "cause"), [("socks5", "no connection"), ("socks4", "must start with")]
)
def test_a_socks_proxy_is_tried_or_named(server, monkeypatch, scheme, cause):
    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(InputError, match=cause):
            get()
    assert not server.requests


@pytest.mark.slow
def test_a_failed_second_download_keeps_the_first(server):
    model = get()
    server.corrupts = True
    with pytest.raises(InputError):
        get()
    assert left_behind() == [model.folder]


def test_cancelling_leaves_nothing(server):
    steps = [0]
    with pytest.raises(Cancelled):
        get(progress=lambda done, _: steps.append(done), cancelled=lambda: steps[-1] > 0)
    assert not left_behind()


def test_no_network_is_named(tmp_path, monkeypatch):
    with serving(tmp_path, monkeypatch):
        pass
    with pytest.raises(InputError, match=r"no connection to .* needs the network once"):
        get()


def test_a_failure_with_no_words_is_called_no_answer(server, monkeypatch):
    def time_out(*arguments, **options):
        raise httpx2.ReadTimeout("")

    monkeypatch.setattr(hub.HfApi, "model_info", time_out)
    with pytest.raises(InputError, match=r"no connection to .* \(no answer\)"):
        get()


@pytest.mark.parametrize(
    ("name", "cause"), [("school/absent", "no public model"), ("a b/c/d", "neither a folder")]
)
def test_a_wrong_name_is_named(server, name, cause):
    with pytest.raises(InputError, match=cause):
        get(name)


def test_an_unknown_architecture_is_refused_before_its_weights(server):
    server.files["config.json"] = b'{"model_type": "t5"}'
    with pytest.raises(InputError, match="architecture is t5"):
        get()
    assert ("GET", WEIGHTS) not in server.requests


def test_a_model_that_does_not_open_is_not_kept(server):
    server.files[WEIGHTS] = server.files[WEIGHTS][:-8]
    with pytest.raises(InputError, match="cut off or damaged"):
        get()
    assert not left_behind()


def test_a_disk_that_is_full_or_fills_is_named(server, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="cannot be saved: No space"):
        get()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2000))
    with pytest.raises(InputError, match="has 2 kB free"):
        get()
    assert not left_behind()


def test_only_abandoned_partial_downloads_are_cleared(server):
    old, recent = (Library().folder / f".partial-{name}" for name in ("old", "recent"))
    for folder in (old, recent):
        folder.mkdir(parents=True)
    os.utime(old, (0, 0))
    assert [get()] == Library().installed()
    assert (old.exists(), recent.exists()) == (False, True)


def test_a_model_with_a_damaged_record_can_still_be_removed(server):
    (get().folder / "download.json").write_text("{")
    assert Library().remove("school/tiny").licence == "not stated"
    assert not left_behind()
