"""Turns the theme's table into the application's palette and the window's style sheet."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from alg_desktop import paths
from alg_desktop.ui import theme
from alg_desktop.ui.theme import Colours, px

TONES = ("muted", "accent", "good", "bad", "warn", "query", "key", "value")


def apply_style(dark: bool = False, scale: float = 1.0, window: QWidget | None = None) -> None:
    """With no `window`, every widget gets the sheet, and is restyled at each change of parent."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    theme.load_fonts()
    theme.select(dark, scale)
    styled, sheet = window or app, _style_sheet(theme.colours())
    if sheet == styled.styleSheet():
        return
    app.setFont(theme.font())
    # Windows gives lists their own font. The style sheet does the same job for menus and tips.
    app.setFont(theme.font(), "QAbstractItemView")  # type: ignore[arg-type]  # not bytes, as typed
    app.setPalette(_palette(theme.colours()))
    styled.setStyleSheet(sheet)


def _palette(c: Colours) -> QPalette:
    palette = QPalette(QColor(c.surface), QColor(c.paper))
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, c.ink),
        ((role.Base, role.ToolTipBase), c.surface),
        ((role.AlternateBase,), c.sunken),
        ((role.PlaceholderText,), c.muted),
        ((role.Highlight, role.Accent, role.Link, role.LinkVisited), c.accent),
        ((role.HighlightedText,), c.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.outline))
    return palette


def _style_sheet(c: Colours) -> str:
    fonts = "\n".join(
        f'*[role="{role}"] {{ font-family: "{family}"; font-size: {px(size)}px;'
        f" font-weight: {weight}; }}"
        for role, (family, size, weight) in theme.FONTS.items()
    )
    tones = "\n".join(f'QLabel[tone="{t}"] {{ color: {getattr(c, t)}; }}' for t in TONES)
    soft = "\n".join(
        f'QFrame[panel="{t}"] {{ background: {getattr(c, f"{t}_soft")}; border-radius: 8px; }}'
        for t in ("accent", "good", "bad", "warn")
    )
    states = "\n".join(
        f'QLineEdit[state="{t}"] {{ border-color: {getattr(c, t)};'
        f" background: {getattr(c, f'{t}_soft')}; }}"
        for t in ("good", "bad", "warn")
    )
    icons = paths.resource("icons").as_posix()
    shade = "dark" if c.dark else "light"
    return f"""
* {{ font-size: {px(14)}px; }}
{fonts}
{tones}
{soft}
QFrame[panel="card"] {{ background: {c.surface}; border: 1px solid {c.line}; border-radius: 10px; }}
QFrame[panel="accent"][choice="true"] {{ border: 1px solid transparent; }}
QFrame[panel="sunken"] {{ background: {c.sunken}; border-radius: 8px; }}
QFrame[panel="side"] {{ background: {c.surface}; border-left: 1px solid {c.line}; }}
QFrame[panel="rail"] {{ background: {c.sunken}; border-right: 1px solid {c.line}; }}
QFrame[panel="rule"] {{ background: {c.line}; min-height: 1px; max-height: 1px; }}
QScrollArea, QScrollArea > QWidget > QWidget#scrolled {{ background: transparent; border: none; }}
QScrollArea {{ border: 1px solid transparent; }}
QScrollArea[tabbed="true"]:focus {{ border-color: {c.accent}; }}
QScrollArea > QWidget#qt_scrollarea_viewport {{ background: transparent; }}

QPushButton, QToolButton {{ background: {c.surface}; color: {c.ink}; border-radius: 7px;
    border: 1px solid {c.outline}; padding: 6px 13px; outline: none; }}
QPushButton:hover, QToolButton:hover {{ background: {c.accent_soft}; }}
QPushButton:checked, QToolButton:checked {{ background: {c.accent_soft}; color: {c.accent}; }}
QPushButton[kind="primary"] {{ background: {c.accent}; color: {c.on_accent};
    border-color: {c.accent}; font-weight: 600; }}
QPushButton[kind="primary"]:hover {{ border-color: {c.ink}; }}
QPushButton[kind="quiet"], QPushButton[kind="link"], QPushButton[kind="segment"],
QToolButton[kind="quiet"], QToolButton[kind="rail"] {{ background: transparent;
    border-color: transparent; padding: 5px 9px; }}
QPushButton[kind="link"] {{ color: {c.accent}; padding: 3px 4px; text-align: left; }}
QPushButton[kind="link"][tone="muted"] {{ color: {c.muted}; }}
QPushButton[kind="link"][tone="bad"] {{ color: {c.bad}; }}
QPushButton[kind="segment"], QToolButton[kind="rail"] {{ color: {c.muted}; }}
QPushButton[kind="quiet"]:hover, QPushButton[kind="quiet"]:checked, QPushButton[kind="link"]:hover,
QToolButton[kind="quiet"]:hover, QPushButton[kind="segment"]:hover, QToolButton[kind="rail"]:hover,
QToolButton[kind="rail"]:checked {{ background: {c.accent_soft}; }}
QPushButton[kind="segment"]:checked {{ background: {c.surface}; color: {c.accent};
    border-color: {c.outline}; }}
QToolButton[kind="rail"] {{ font-size: {min(px(11), 15)}px; padding: 7px 2px; }}
QLabel[badge="true"] {{ background: {c.accent}; color: {c.on_accent}; font-size: 11px;
    border-radius: 7px; padding: 0 2px; min-height: 15px; }}
QToolButton[kind="rail"]:checked {{ color: {c.accent}; }}
QPushButton:focus, QToolButton:focus, QPushButton[kind="segment"]:checked:focus {{
    border: 2px solid {c.accent}; padding: 5px 12px; }}
QPushButton[kind="quiet"]:focus, QToolButton[kind="quiet"]:focus, QPushButton[kind="segment"]:focus,
QPushButton[kind="segment"]:checked:focus {{ padding: 4px 8px; }}
QToolButton[kind="rail"]:focus {{ padding: 6px 1px; }}
QPushButton[kind="link"]:focus {{ padding: 2px 3px; }}
QPushButton[kind="primary"]:focus {{ border-color: {c.ink}; }}
QPushButton:disabled, QToolButton:disabled {{ color: {c.outline}; background: transparent; }}
QPushButton[kind="plain"]:disabled, QPushButton[kind="primary"]:disabled {{
    border-color: {c.line}; }}
QFileDialog QToolButton, QFileDialog QToolButton:focus {{ padding: 2px; }}
QPushButton::menu-indicator, QToolButton::menu-indicator {{ image: none; width: 0; }}

QLineEdit, QPlainTextEdit, QTextEdit, QComboBox {{ background: {c.surface}; color: {c.ink};
    border: 1px solid {c.outline}; border-radius: 6px; padding: 5px 7px;
    placeholder-text-color: {c.muted}; }}
{states}
QLineEdit:focus, QPlainTextEdit:focus, QTextEdit:focus, QComboBox:focus {{
    border: 2px solid {c.accent}; padding: 4px 6px; }}
QAbstractItemView QLineEdit, QAbstractItemView QLineEdit:focus {{ padding: 0; border-radius: 0; }}
QTextBrowser, QTextBrowser:focus {{ background: transparent; border: none; padding: 0; }}
QTextBrowser[page="true"] {{ border: 1px solid transparent; }}
QTextBrowser[page="true"][tabbed="true"]:focus {{ border: 1px solid {c.accent}; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox QListView {{ qproperty-verticalScrollBarPolicy: ScrollBarAsNeeded; }}
QComboBox::drop-down {{ border: none; width: {px(22)}px; }}
QComboBox::down-arrow {{ image: url("{icons}/open-{shade}.svg"); width: {px(12)}px; }}
QCheckBox, QRadioButton {{ spacing: 7px; padding: 2px; border: 2px solid transparent;
    border-radius: 6px; outline: none; }}
QCheckBox:focus, QRadioButton:focus {{ border-color: {c.accent}; }}
QCheckBox::indicator, QRadioButton::indicator {{ width: {px(14)}px; height: {px(14)}px;
    border: 1px solid {c.outline}; border-radius: 4px; background: {c.surface}; }}
QRadioButton::indicator {{ border-radius: {px(14) // 2 + 1}px; }}
QCheckBox::indicator:checked, QRadioButton::indicator:checked {{ background: {c.accent};
    border-color: {c.accent}; image: url("{icons}/tick-{shade}.svg"); }}
QSlider:horizontal {{ min-height: 22px; }}
QSlider::groove:horizontal {{ height: 4px; background: {c.line}; border-radius: 2px; }}
QSlider::sub-page:horizontal {{ background: {c.accent}; border-radius: 2px; }}
QSlider::handle:horizontal {{ width: 14px; margin: -7px 0; border-radius: 9px;
    background: {c.surface}; border: 2px solid {c.accent}; }}
QSlider::handle:horizontal:focus {{ background: {c.accent}; border-color: {c.ink}; }}
QProgressBar {{ background: {c.line}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {c.accent}; border-radius: 3px; }}

QListView, QTreeView, QTableView {{ background: {c.surface}; border: 1px solid {c.line};
    border-radius: 6px; gridline-color: {c.line}; selection-background-color: {c.accent_soft};
    selection-color: {c.ink}; }}
QListView:focus, QTreeView:focus, QTableView:focus {{ border-color: {c.accent}; }}
QTreeView[bare="true"] {{ background: transparent; border-color: transparent; }}
QTreeView[bare="true"]:focus {{ border-color: {c.accent}; }}
QPushButton[tight="true"] {{ padding: 2px; }}
QListView::item, QTreeView::item {{ padding: 5px 4px; }}
QListView::item:selected, QTreeView::item:selected {{ background: {c.accent_soft};
    color: {c.ink}; }}
QHeaderView {{ background: transparent; }}
QHeaderView::section, QTableCornerButton::section {{ background: {c.surface}; color: {c.muted};
    border: none; padding: 4px 6px; }}
QScrollBar {{ background: transparent; border: none; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar::handle {{ background: {c.outline}; border-radius: 2px; margin: 3px; }}
QScrollBar::handle:vertical {{ min-height: 36px; }}
QScrollBar::handle:horizontal {{ min-width: 36px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QAbstractScrollArea::corner {{ background: transparent; border: none; }}
QSplitter::handle {{ background: transparent; }}
QMenuBar, QMenu, QToolTip {{ font: {theme.font().pixelSize()}px "{theme.font().family()}"; }}
QMenuBar {{ background: {c.sunken}; border-bottom: 1px solid {c.line}; }}
QMenuBar::item {{ padding: 4px 10px; background: transparent; }}
QMenu {{ background: {c.surface}; border: 1px solid {c.line}; padding: 5px; }}
QMenu::item {{ padding: 6px 22px 6px 12px; border-radius: 5px; }}
QMenuBar::item:selected, QMenu::item:selected {{ background: {c.accent_soft}; color: {c.ink}; }}
QMenu::separator {{ height: 1px; background: {c.line}; margin: 5px 8px; }}
QToolTip {{ background: {c.surface}; color: {c.ink}; border: 1px solid {c.outline}; padding: 4px; }}
"""
