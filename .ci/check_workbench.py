"""Starts the installed workbench, and fetches a page with everything that it links to."""

import re
import subprocess
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

command = ["housesim", "serve", "workbench", "--port", "0", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        address, browser = server.stdout.readline().split()[-1], build_opener(ProxyHandler({}), HTTPCookieProcessor())
        links = re.findall(r'(?:href|src)="(/[^"]*)"', browser.open(address).read().decode())
        assert "/static/workbench.js" in links
        for link in links:
            assert browser.open(address.partition("/?")[0] + link).read()
    finally:
        server.terminate()
