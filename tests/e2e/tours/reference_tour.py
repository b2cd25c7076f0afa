from alg_desktop.ui.widgets.basics import Segmented
from alg_desktop.ui.widgets.rich_text import RichPage
from tests.e2e.driver import Driver


def tour(driver: Driver) -> None:
    driver.click("Reference")
    for name, tab in driver.find(Segmented, "Page").buttons.items():
        driver.click(tab)
        driver.wait_until(lambda: driver.find(RichPage).is_typeset, f"the {name} page is typeset")
        driver.check(driver.find(RichPage).toPlainText(), f"the {name} page has text")
        driver.shot(f"reference-{name}")
    driver.choose("Glossary")
    driver.type_into("Search this page", "zzzz")
    driver.expect("Nothing here matches")
    driver.type_into("Search this page", "")
