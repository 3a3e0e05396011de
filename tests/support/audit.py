"""axe, for WCAG 2.2 AA. Used as `with auditing() as audit`, it fails at the end with all that it found."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe

from tests.support.room import settle

WCAG_22_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}


@contextmanager
def auditing():
    """Gives a function that checks a page as it stands, in both themes."""
    found, axe = [], Axe()

    def check(page, name):
        settle(page)
        for theme in ("dark", "light"):
            page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            for violation in axe.run(page, options=WCAG_22_AA).response["violations"]:
                found.extend(
                    f"{name}, {theme}: {violation['id']} at {node['target']}" for node in violation["nodes"][:3]
                )

    yield check
    assert not found, "\n".join(found)
