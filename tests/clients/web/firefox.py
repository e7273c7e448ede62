"""A stock Firefox, which Playwright cannot drive, through Mozilla's own driver."""

import gc
from contextlib import contextmanager

from marionette_driver import By, Wait, errors
from marionette_driver.marionette import Marionette

from tests.clients.tools import PLAIN_HOST, firefox_path
from tests.support.servers import free_port

PATIENCE_SECONDS = 60
PREFERENCES = {"network.dns.localDomains": PLAIN_HOST, "network.proxy.type": 0}
TAKES_PRESSES = "[not(ancestor::*[@aria-disabled])]"
NOTE_ERRORS = "window.errors = []; addEventListener('error', (event) => errors.push(event.message));"


class Firefox:
    """Each step waits for its element, and tries again if the page has drawn it anew."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.navigate("about:blank")
        self.driver.navigate(url)
        self.run(NOTE_ERRORS)

    def run(self, script):
        return self.driver.execute_script(script, sandbox=None)

    def press(self, label):
        found = f'[normalize-space()="{label}" or @aria-label="{label}"]'
        self._use(f"//*[self::button or self::a]{found}{TAKES_PRESSES}", lambda it: it.click())

    def choose(self, label):
        self._use(
            f'//label[starts-with(normalize-space(), "{label}")]/input{TAKES_PRESSES}', lambda it: it.click()
        )

    def type(self, label, text):
        box = f'//input[@id=//label[starts-with(normalize-space(), "{label}")]/@for]'
        self._use(box, lambda it: (it.clear(), it.send_keys(text)))

    def drop(self, path):
        self._use('//input[@type="file"]', lambda it: it.send_keys(str(path)))

    def sees(self, text):
        self._use(f'//main[contains(., "{text}") or .//input[@value="{text}"]]', lambda _: None)
        assert self.run("return window.errors") == []

    def _use(self, xpath, action):
        def attempt(driver):
            action(driver.find_elements(By.XPATH, xpath)[-1])
            return True

        passing = (IndexError, errors.StaleElementException, errors.ElementNotInteractableException)
        Wait(self.driver, PATIENCE_SECONDS, ignored_exceptions=passing).until(attempt, message=xpath)


@contextmanager
def running_firefox(folder):
    driver = Marionette(
        bin=firefox_path(),
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        prefs=PREFERENCES,
    )
    try:
        driver.start_session()
        yield Firefox(driver)
    finally:
        driver.cleanup()
        # The profile removes its files when it is collected, which fails once Python is shutting down.
        driver.instance = None
        gc.collect()
