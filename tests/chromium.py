"""Starting Chromium, for the player's tests and the studio's."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Each new window would load the address bar's popups, which takes a second.
POPUPS = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"]
# Our list replaces Playwright's, so it repeats those that keep the browser steady and off the network.
AS_PLAYWRIGHT = [
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "ThirdPartyStoragePartitioning",
]


@contextmanager
def launched():
    if not CHROMIUM:
        pytest.skip("the browser tests need chromium on PATH")
    switches = ["--disable-gpu", "--disable-features=" + ",".join(POPUPS + AS_PLAYWRIGHT)]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=switches)
