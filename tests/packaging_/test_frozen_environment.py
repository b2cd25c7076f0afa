import os
import ssl
import subprocess
import sys

import pytest
from frozen_environment import choose_certificates, hide_bundled_libraries
from product import HERE

OPEN_A_LINK = """
import pathlib, sys, time
import launcher
from PySide6.QtGui import QDesktopServices, QGuiApplication

def open_a_link(arguments):
    application = QGuiApplication(["test", "-platform", "xcb"])
    assert "{bundle}" in application.libraryPaths()
    QDesktopServices.openUrl("https://example.invalid/")
    while not pathlib.Path("{bundle}/seen").exists():
        time.sleep(0.02)

sys.frozen, launcher.cli.main = True, open_a_link
launcher.main()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's build sets these paths")
def test_the_browser_does_not_inherit_the_bundled_libraries(tmp_path, needs):
    needs("xvfb-run")
    browser = tmp_path / "xdg-open"
    browser.write_text(f"#!/bin/sh\ncd {tmp_path} && env >partial && mv partial seen\n")
    browser.chmod(0o755)
    as_frozen = {
        "LD_LIBRARY_PATH": f"{tmp_path}:/opt/mine",
        "LD_LIBRARY_PATH_ORIG": "/opt/mine",
        "QT_PLUGIN_PATH": str(tmp_path),
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "PYTHONPATH": f"{HERE}:{HERE.parent}",
    }
    command = ["xvfb-run", "-a", sys.executable, "-c", OPEN_A_LINK.format(bundle=tmp_path)]
    subprocess.run(command, env=as_frozen | {"HOME": str(tmp_path)}, check=True, timeout=60)
    seen = (tmp_path / "seen").read_text().splitlines()
    assert "LD_LIBRARY_PATH=/opt/mine" in seen
    assert not any(line.startswith("QT_PLUGIN_PATH=") for line in seen)


def test_a_library_path_that_was_not_set_is_unset_but_for_our_own_children():
    environment = {"LD_LIBRARY_PATH": "/app/_internal"}
    hide_bundled_libraries(environment)
    assert environment == {"PYINSTALLER_RESET_ENVIRONMENT": "1"}


def test_certificates_are_the_users_or_the_systems_or_else_our_own(tmp_path):
    system = tmp_path / "system.pem"

    def chosen(**environment):
        choose_certificates(environment, [str(system)])
        return environment.get("SSL_CERT_FILE")

    assert len(ssl.create_default_context(cafile=chosen()).get_ca_certs()) > 50
    system.touch()
    assert chosen() == str(system)
    assert chosen(SSL_CERT_FILE="mine.pem") == "mine.pem"
    assert chosen(SSL_CERT_DIR="mine") is None
