"""Starting the app and driving it in real Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import requests
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
CHROMIUM = os.environ.get("DEEPEPI_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
PAGE_TITLES = ["Predict", "Locus", "Batch", "Variants", "Motifs", "TF pairs", "Accuracy", "Data"]
PATIENCE_MS = 90_000


@contextmanager
def running_app(command=(sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"))):
    with socket.socket() as probe:
        probe.bind(("localhost", 0))
        port = probe.getsockname()[1]
    server = subprocess.Popen([*command, f"--server.port={port}", "--server.headless=true"], stdout=subprocess.DEVNULL)
    address = f"http://localhost:{port}"
    try:
        while server.poll() is None:
            try:
                requests.get(f"{address}/_stcore/health", timeout=5)
                break
            except requests.RequestException:
                time.sleep(0.05)
        assert server.poll() is None, "the app did not start"
        yield address
    finally:
        server.kill()
        server.wait()


@contextmanager
def chromium_page(width=1366, height=1400, colour_scheme="light"):
    """A page that reaches nothing but the app and, if DEEPEPI_3DMOL_JS names it, a local 3Dmol.js."""
    expect.set_options(timeout=PATIENCE_MS)
    flags = ["--disable-background-networking", "--enable-unsafe-swiftshader", "--use-angle=swiftshader"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        page = browser.new_context(viewport={"width": width, "height": height}, color_scheme=colour_scheme).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.outside_requests = []

        def answer(route):
            if "3Dmol" in route.request.url and os.environ.get("DEEPEPI_3DMOL_JS"):
                route.fulfill(path=os.environ["DEEPEPI_3DMOL_JS"])
            else:
                page.outside_requests.append(route.request.url)
                route.abort()

        page.route(lambda url: not url.startswith("http://localhost"), answer)
        yield page
        browser.close()


def settle(page):
    """Wait until the script has run, and check that it ran without an exception."""
    page.wait_for_timeout(350)
    page.locator('[data-test-script-state="notRunning"] h1').wait_for()
    assert page.get_by_test_id("stException").count() == 0


def go_to(page, title):
    page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
    expect(page.get_by_role("heading", name=title, exact=True, level=1)).to_be_visible()
    settle(page)


def type_into(page, label, text):
    page.get_by_role("textbox", name=label).fill(text)
    page.get_by_role("textbox", name=label).press("Enter")
    settle(page)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").get_by_text(label, exact=True).first.click()
    return Path(download.value.path()).read_bytes()


def open_every_page(page, address):
    page.goto(address)
    expect(page.get_by_text("DeepEPI score")).to_be_visible()
    for title in PAGE_TITLES:
        go_to(page, title)
        assert page.get_by_test_id("stAlertContentError").count() == 0, title
