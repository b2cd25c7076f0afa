import hashlib
import subprocess
import sys

import build
import pytest
from build_environment import canonical, read_pins, require_pinned
from check_pins import unmet, wanted
from frozen_checks import check_program, receipts_summary
from packaging.requirements import Requirement
from product import HERE, VERSION, BuildError, run


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--textbook", "nowhere"], 1, "The textbook nowhere does not exist."),
        (["--textbook", ".", "--no-textbook"], 2, "not allowed with"),
    ],
)
def test_a_bad_choice_of_textbook_is_refused_at_once(arguments, status, message, tmp_path):
    command = [sys.executable, HERE / "build.py", *arguments]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr and "Traceback" not in result.stderr


def test_an_installer_is_published_beside_its_checksum(tmp_path):
    (tmp_path / "setup.exe").write_bytes(b"installer")
    build.publish([tmp_path / "setup.exe"], tmp_path / "dist")
    line = f"{hashlib.sha256(b'installer').hexdigest()}  setup.exe\n"
    assert (tmp_path / "dist/setup.exe.sha256").read_bytes() == line.encode()
    assert (tmp_path / "dist/setup.exe").read_bytes() == b"installer"


def test_one_installer_over_90_mb_keeps_all_of_them_out_of_dist(tmp_path):
    (tmp_path / "small.deb").touch()
    with (tmp_path / "large.tar.xz").open("wb") as file:
        file.truncate(90_000_001)
    with pytest.raises(BuildError, match=r"large\.tar\.xz is 90\.0 MB"):
        build.publish([tmp_path / "small.deb", tmp_path / "large.tar.xz"], tmp_path / "dist")
    assert not (tmp_path / "dist").exists()


STAND_IN = """
import json, sys
fault, command = sys.argv[1:3]
if command == "--version":
    print("alg-desktop", "0.0" if fault == "version" else {version!r})
elif command == "verify":
    counts = dict(verified=5, broken=0, awaiting_source=2 * (fault == "textbook"))
    print(json.dumps(dict(receipts=counts)))
elif command == "heads":
    sys.exit("No module named httpx2" if fault == "models" else "HF_HUB_OFFLINE is set")
elif command == "self-test":
    sys.exit("practice: FAILED")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("version", "calls itself"),
        ("textbook", "2 receipts find no bundled textbook"),
        ("models", "does not load: No module named httpx2"),
        ("tour", "practice: FAILED"),
    ],
)
def test_each_fault_of_a_frozen_program_stops_the_build(fault, message, tmp_path):
    program = [sys.executable, "-c", STAND_IN.format(version=VERSION), fault]
    with pytest.raises(BuildError, match=message):
        check_program(program, with_textbook=True, screenshots=tmp_path)


def test_receipts_may_wait_only_when_the_textbook_was_left_out():
    counts = {"verified": 5, "awaiting_source": 2, "broken": 0}
    assert "2 awaiting" in receipts_summary(counts, with_textbook=False)
    assert "2 awaiting" in receipts_summary(counts, with_textbook=True, left_waiting=2)
    with pytest.raises(BuildError, match="1 receipts find no"):
        receipts_summary(counts, with_textbook=True, left_waiting=1)
    with pytest.raises(BuildError, match="receipts are wrong"):
        receipts_summary(counts | {"broken": 1}, with_textbook=False)


def test_a_failed_tool_is_named_with_its_reason_but_not_its_arguments():
    with pytest.raises(BuildError) as failure:
        run(sys.executable, "-c", "raise SystemExit('no luck')", "a-password", capture=True)
    assert "no luck" in str(failure.value) and "a-password" not in str(failure.value)


def test_everything_that_the_project_asks_for_is_pinned_within_its_range():
    pins = read_pins()
    for need in map(Requirement, wanted()):
        assert all(map(need.specifier.contains, pins[canonical(need.name)])), need


def test_an_unpinned_package_in_the_environment_stops_the_build():
    with pytest.raises(BuildError, match=r": stray==1\.0\.$"):
        require_pinned({"pip": "1", "NumPy": read_pins()["numpy"][0], "stray": "1.0"})


def test_a_dependency_of_one_system_alone_is_noticed():
    tool = {"name": "tool", "version": "1", "requires_dist": ['helper; sys_platform == "win32"']}
    linux = {"sys_platform": "linux", "python_full_version": "3.11.0"}
    assert unmet(["tool"], {"tool": tool}, linux) == []
    assert "helper" in unmet(["tool"], {"tool": tool}, linux | {"sys_platform": "win32"})[0]
    newer = tool | {"requires_python": ">=3.12"}
    assert unmet(["tool"], {"tool": newer}, linux) == ["tool needs Python >=3.12"]
