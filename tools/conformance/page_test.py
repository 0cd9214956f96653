"""Uses the scoreboard in Chromium. Usage: page_test.py BIN

It needs chromium and chromedriver on the path.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from pathlib import Path
from typing import Any

BIN = Path(sys.argv.pop(1))
MARKUP = "</script><img src=x onerror=\"document.title='run'\"><b>"
OUTCOMES = ["passed", "wrong output", "wrongly rejected", "crashed", "unsupported"]
FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking"
FLAGS += " disable-component-update disable-sync"


def report(title: str, outcomes: list[str]) -> str:
    common = dict(purpose=MARKUP, kind="run", level="required", origin="pirkit", detail=MARKUP)
    cases: list[dict[str, Any]] = [
        dict(name=f"run/math/relu_{i}", ops=["pd_op.relu"], outcome=outcome)
        for i, outcome in enumerate(outcomes)
    ]
    cases.append(dict(name="run/math/sin", ops=["pd_op.sin"], outcome="passed"))
    cases.append(dict(name="ops/relu", ops=["pd_op.relu"], outcome="passed"))
    for case in cases:
        case.update(common, known="", derived=False, seconds=0)
    run = dict(implementation=title, rerun=MARKUP, structural=False, seconds=0, faults=[MARKUP])
    return json.dumps({"format": "pirkit-results", "version": 1, "cases": cases, **run})


class Browser:
    """The little of WebDriver that the test needs."""

    def __init__(self, folder: Path) -> None:
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE)
        assert self.driver.stdout
        ports = (re.search(rb"successfully on port (\d+)", line) for line in self.driver.stdout)
        self.url = f"http://127.0.0.1:{int(next(filter(None, ports))[1])}/session"
        flags = [*FLAGS.split(), f"user-data-dir={folder / 'profile'}", "window-size=1400,1000"]
        flags += ["host-resolver-rules=MAP * ~NOTFOUND"] + ["no-sandbox"] * (os.geteuid() == 0)
        options = {"goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags}}
        self.url += "/" + self.call("", capabilities={"alwaysMatch": options})["sessionId"]

    def call(self, path: str, method: str = "POST", **body: Any) -> Any:
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), method=method)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(request, timeout=120) as reply:
            return json.load(reply)["value"]

    def act(self, selector: str, action: str, **body: Any) -> None:
        [element] = self.call("/element", using="css selector", value=selector).values()
        self.call(f"/element/{element}/{action}", **body)

    def texts(self, selector: str) -> list[str]:
        # A frame later, so that the events of the last click have been handled.
        script = """const [selector, done] = arguments; requestAnimationFrame(() =>
            done([...document.querySelectorAll(selector)].map(node => node.textContent)))"""
        texts: list[str] = self.call("/execute/async", script=script, args=[selector])
        return texts

    def close(self) -> None:
        self.call("", "DELETE")
        self.driver.terminate()
        self.driver.communicate()


class Scoreboard(unittest.TestCase):
    browser: Browser
    page: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, folder, ignore_errors=True)
        (folder / "a.json").write_text(report("good 1", ["passed"] * 5))
        (folder / "b.json").write_text(report(MARKUP, OUTCOMES))
        cls.page = folder / "page.html"
        merge = ["--merge", "a.json", "--merge", "b.json", "--html", cls.page.name]
        command = [str(BIN.resolve() / "pirkit-conformance"), *merge]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        cls.browser = Browser(folder)
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.browser.call("/url", url=self.page.as_uri())

    def test_a_cell_tells_the_outcomes_apart(self) -> None:
        self.assertEqual(self.browser.texts("#op tbody th"), ["pd_op.relu", "pd_op.sin"])
        self.assertEqual(self.browser.texts("#op td"), ["✓5", "✓1✗1?1!1\N{EN DASH}1", "✓1", "✓1"])

    def test_the_table_can_be_narrowed_and_widened(self) -> None:
        self.browser.act("#op-words", "value", text="relu")
        self.browser.act("#scope option:last-child", "click")
        self.assertEqual(self.browser.texts("#op tbody th"), ["pd_op.relu"])
        self.assertEqual(self.browser.texts("#op td")[0], "✓6")

    def test_a_cell_leads_to_its_cases(self) -> None:
        self.browser.act("#op tbody tr:first-child td:last-child button", "click")
        badges = [f"{MARKUP}: {outcome}" for outcome in OUTCOMES]
        self.assertEqual(self.browser.texts("#list summary span"), badges)

    def test_text_stays_text(self) -> None:
        self.browser.act("#list summary", "click")
        self.assertIn(MARKUP, self.browser.texts("#list pre"))
        self.assertEqual(self.browser.texts("#op thead th")[-1], MARKUP)
        self.assertEqual(self.browser.texts("img"), [])
        self.assertEqual(self.browser.texts("title"), ["PIR conformance"])


if __name__ == "__main__":
    unittest.main()
