"""WebKit and Firefox, through Selenium. Each person has a browser of their own, since a driver has one set of cookies."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common import ElementNotInteractableException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

NEEDS = {"webkit": ("WebKitWebDriver", "Xvfb"), "firefox": ("firefox-esr", "geckodriver")}
# Neither makes a window narrower than this.
PHONE, LAPTOP = (500, 900), (1366, 850)
NOTE_ERRORS = """for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
    addEventListener(type, (event) => (sessionStorage.errors += `${event.message ?? event.reason ?? event.blockedURI}\\n`));
}
sessionStorage.errors ??= "";"""
FIND = """const [selector, words] = arguments;
return [...document.querySelectorAll(selector)].find((each) => each.checkVisibility() && !each.disabled
    && (each.ariaLabel ?? each.textContent).replace(/\\s+/g, " ").trim().match(words));"""


def missing(engine):
    return [program for program in NEEDS[engine] if not shutil.which(program)]


@contextmanager
def virtual_screen():
    """Gives its DISPLAY. WebKitGTK has no headless mode."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield f":{process.stdout.readline().strip()}"
        finally:
            process.terminate()


@contextmanager
def webkit():
    """On a screen of its own, since a window that is covered stops drawing."""
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    with virtual_screen() as display:
        environment = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
        service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
        with webdriver.WebKitGTK(options=options, service=service) as driver:
            yield driver


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    return webdriver.Firefox(options=options, service=webdriver.FirefoxService(shutil.which("geckodriver")))


class Person:
    def __init__(self, driver, size):
        self.driver = driver
        driver.command_executor.client_config.timeout = 30
        driver.set_window_size(*size)

    def until(self, condition, what):
        passing = (StaleElementReferenceException, ElementNotInteractableException)
        return WebDriverWait(self.driver, 20, 0.05, passing).until(lambda _: condition(), what)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector, words=""):
        """The first that shows, and whose name matches."""
        return self.until(lambda: self.run(FIND, selector, words), f"No {selector} says “{words}”")

    def click(self, words, selector="button"):
        self.until(lambda: self.find(selector, words).click() or True, f"“{words}” cannot be clicked")
        self.settle()

    def type(self, keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(keys).perform()
        self.settle()

    def settle(self):
        self.until(lambda: not self.driver.find_elements(By.CSS_SELECTOR, "body[data-busy]"), "The page stays busy")

    def goes_live(self):
        self.until(
            lambda: self.run("return document.getElementById('connection')?.dataset.state == 'live'"), "Not live"
        )
        self.run(NOTE_ERRORS)

    def text(self, selector):
        return " ".join(self.run("return document.querySelector(arguments[0])?.textContent ?? ''", selector).split())

    def sees(self, selector, words):
        self.until(lambda: words in self.text(selector), f"{selector} never says “{words}”")

    def check(self, name):
        assert self.run("return sessionStorage.errors") == ""
        assert self.run("return document.documentElement.scrollWidth <= innerWidth"), name
        if folder := os.environ.get("ROUNDKEEPER_SCREENSHOTS"):
            self.driver.save_screenshot(Path(folder, f"{self.driver.name}-{name}.png"))
