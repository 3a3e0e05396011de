"""axe, for WCAG 2.2 AA. Used as `with auditing() as audit`, it fails at the end with all that it found."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe

from tests.support.room import settle

WCAG_22_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
# Only these few words come back, since the whole result takes longer to send than to work out.
VIOLATIONS = """async (options) => {
    const { violations } = await axe.run(options);
    return violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ target }) => `${id} at ${target}`));
}"""


@contextmanager
def auditing():
    """Gives a function that checks a page as it stands, in both themes."""
    found, axe = [], Axe()

    def check(page, name):
        settle(page)
        if not page.evaluate("'axe' in window"):
            page.evaluate(axe.axe_script)
        for theme in ("dark", "light"):
            page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            found.extend(f"{name}, {theme}: {each}" for each in page.evaluate(VIOLATIONS, WCAG_22_AA))

    yield check
    assert not found, "\n".join(found)
