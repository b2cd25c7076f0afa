import subprocess
import sys

_DRAW_A_CURVE = """
from PySide6 import QtCore, QtGui
from alg_desktop.ui.shell import quick_start, startup

application = startup.create_application(need_display=False)
quick_start._import_pyqtgraph()
assert "QCborMap" not in vars(QtCore), "pyqtgraph built a class that nothing uses"
assert "QPainter" in dir(QtGui), "Qt still hides its names"

from alg_desktop.ui.plots.curve import Curve, Series

curve = Curve("Loss")
curve.show()
empty = curve.grab().toImage()
curve.set_series(Series("Loss", [3, 2, 1]))
application.processEvents()
assert curve.grab().toImage() != empty
"""


def test_pyqtgraph_draws_without_building_all_of_qt():
    # In a process of its own, since other tests import pyqtgraph in the ordinary way.
    ran = subprocess.run([sys.executable, "-c", _DRAW_A_CURVE], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert "Traceback" not in ran.stderr
