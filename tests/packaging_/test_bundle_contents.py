import importlib.util
import io
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import bundle_contents
import launcher
import licences
import pytest
from PIL import Image
from product import BuildError
from standard_licences import read_standard_licences

import alg_desktop
from alg_desktop.cli import COMMANDS


def test_modules_that_are_imported_by_name_are_collected():
    modules = bundle_contents.app_modules(Path(alg_desktop.__file__).parent)
    commands = {f"alg_desktop.commands.{name.replace('-', '_')}" for name in COMMANDS}
    assert commands | {"alg_desktop.ui.selftest.tours", "alg_desktop.ui"} <= set(modules)
    assert "alg_desktop.__main__" not in modules


def test_every_module_promised_to_learners_exists():
    assert [
        name for name in bundle_contents.FOR_LEARNERS if not importlib.util.find_spec(name)
    ] == []


@pytest.mark.parametrize(
    ("plugin", "wanted"),
    [
        ("/env/PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("/env/PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        (r"C:\env\PySide6\plugins\platforms\qwindows.dll", True),
        (r"C:\env\PySide6\plugins\iconengines\qsvgicon.dll", True),
        ("/env/PySide6/Qt/plugins/platforms/libqvnc.so", False),
        # Qt offers this one under the GPL alone.
        ("/env/PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so", False),
    ],
)
def test_plugins(plugin, wanted):
    assert bundle_contents.is_wanted_plugin(plugin) is wanted


def test_what_belongs_to_windows_or_to_wine_stays_out(monkeypatch):
    monkeypatch.setenv("SYSTEMROOT", r"C:\Windows")
    sources = {
        "icuuc.dll": r"C:\windows\system32\icuuc.dll",
        "ucrtbase.dll": r"Z:\python\ucrtbase.dll",
        r"PySide6\opengl32sw.dll": r"Z:\env\PySide6\opengl32sw.dll",
        r"PySide6\Qt6Core.dll": r"Z:\env\PySide6\Qt6Core.dll",
        "VCRUNTIME140.dll": r"C:\Windows\System32\VCRUNTIME140.dll",
    }
    kept = bundle_contents.pruned([(name, source, "BINARY") for name, source in sources.items()])
    assert [entry[0] for entry in kept] == [r"PySide6\Qt6Core.dll", "VCRUNTIME140.dll"]


@pytest.fixture
def licence_texts(tmp_path):
    staged = tmp_path / "staged"
    staged.mkdir()
    with zipfile.ZipFile(tmp_path / "licensedcode_data-1-py3-none-any.whl", "w") as wheel:
        for name in {name for each in licences.read_notices().values() for name in each.licences}:
            record = f"---\nkey: x\nspdx_license_key: {name}\n---\n\nThe text of {name}."
            wheel.writestr(f"licenses/{name.lower()}.LICENSE", record)
    standard = read_standard_licences(tmp_path)

    def write(*bundled):
        files = licences.write_licences(bundled, staged, standard)
        return {file.stem: file.read_text("utf-8") for file in files}

    return write


def module_of(package):
    first = next(file for file in metadata.files(package) if file.name == "__init__.py")
    return package, str(first.locate()), "PYMODULE"


@pytest.mark.slow
def test_each_bundled_package_has_its_licence_and_no_other_does(licence_texts):
    texts = licence_texts(*map(module_of, ("numpy", "PySide6_Essentials", "graphlay")))
    assert "NumPy Developers" in texts["numpy"]
    assert "PYTHON SOFTWARE FOUNDATION" in texts["Python"]
    assert "Compiled into it" in texts["graphlay"]
    for name in ("Qt", "PySide6_Essentials"):
        assert "The text of LGPL-3.0-only." in texts[name]
        assert "The text of GPL-3.0-only." in texts[name]
        assert "spdx_license_key" not in texts[name]
    assert not {"pytest", "Microsoft-C-runtime"} & set(texts)


@pytest.mark.slow
def test_a_library_of_unknown_licence_stops_the_build(licence_texts):
    with pytest.raises(BuildError, match=r"libreadline\.so\.8"):
        licence_texts(("libreadline.so.8", "/lib/libreadline.so.8", "BINARY"))


@pytest.mark.slow
def test_a_package_without_a_licence_text_stops_the_build(licence_texts, tmp_path, monkeypatch):
    record = tmp_path / "site/nameless-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: nameless\nVersion: 1.0\n")
    (record / "RECORD").write_text("nameless.py,,\n")
    (record.parent / "nameless.py").touch()
    monkeypatch.syspath_prepend(record.parent)
    with pytest.raises(BuildError, match="nameless carries no licence text"):
        licence_texts(("nameless", str(record.parent / "nameless.py"), "PYMODULE"))


@pytest.mark.parametrize(("file", "size"), [("ico", 256), ("icns", 1024)])
def test_icons_are_drawn(icons, file, size):
    with Image.open(icons / f"alg-desktop.{file}") as icon:
        picture = icon.convert("RGBA")
    assert picture.size == (size, size)
    assert picture.getpixel((0, 0))[3] == 0
    assert picture.getpixel((size // 2, size // 2))[3] == 255


@pytest.mark.parametrize(
    ("given", "passed"),
    [
        (["my course.opml"], ["--errors-in-window", "my course.opml"]),
        (["verify", "my course.opml"], ["verify", "my course.opml"]),
        (["--run-learner-code", "folder"], ["--run-learner-code", "folder"]),
        ([], []),
    ],
)
def test_only_opening_a_course_reports_in_the_window(given, passed):
    assert launcher.without_a_terminal(given) == passed


def test_with_no_stdout_the_program_writes_to_its_log(home, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["alg-desktop", "verify", "no-such-course"])
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert launcher.main() == 1
    sys.stderr.close()
    assert "no-such-course" in (home / launcher.LOG_NAME).read_text("utf-8")


def test_a_log_that_cannot_be_written_does_not_stop_the_program(tmp_path):
    (tmp_path / "file").touch()
    with launcher.open_log(tmp_path / "file" / "below") as log:
        assert isinstance(log, io.TextIOWrapper) and log.write("lost") == 4
