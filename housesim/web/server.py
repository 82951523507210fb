"""Starts the workbench: its folder, its socket, its token and its routes."""

import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import chdir, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.telemetry import TelemetryConfig
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from housesim.api.arguments import FilePath, Number, given_path, read_count
from housesim.api.checking import glance
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.files import check_writable, writing
from housesim.web import audits, findings, jobs, reports, simulations, tables
from housesim.web.folder import FIRST_CONFIG, bundled_configs
from housesim.web.guard import Guard
from housesim.web.pages import refusal, shown

USUAL_PORT = 8642
_LOOPBACK = "127.0.0.1"
_LAST_PORT = 65535
_NO_PAGE = "There is no such page. Start again from the menu."


class Workbench(uvicorn.Server):
    """The web server for the working folder. It listens from the moment it is made."""

    def __init__(self, port: int | None) -> None:
        self._socket, token = _listen(port), secrets.token_urlsafe(32)
        port = int(self._socket.getsockname()[1])
        self.address = f"http://{_LOOPBACK}:{port}/?token={token}"
        self._jobs = jobs.Jobs()
        guarded = Guard(_app(self._jobs), token, port, Path.cwd())
        quiet = {"log_config": None, "access_log": False, "server_header": False, "proxy_headers": False}
        super().__init__(uvicorn.Config(guarded, ws="none", lifespan="off", timeout_graceful_shutdown=2, **quiet))  # type: ignore[arg-type]

    def serve_until_stopped(self) -> None:
        """Answer requests until Ctrl-C or `should_exit`, and then stop any work that is under way."""
        try:
            self.run([self._socket])
        finally:
            self._socket.close()
            self._jobs.stop_all()


def run_server(folder: FilePath, port: Number | None, browser: bool) -> None:
    """Carry out `serve`."""
    problems = Problems()
    path, number = given_path(problems, "folder", folder), read_count(problems, "port", port, 0, _LAST_PORT)
    problems.raise_any()
    assert path is not None
    with writing(path):
        check_writable(path)
        path.mkdir(parents=True, exist_ok=True)
    with chdir(path.resolve()), suppress(KeyboardInterrupt):
        workbench = Workbench(number)
        print(f"The workbench is at {workbench.address}", flush=True)
        print(f"It works in {Path.cwd()}. Press Ctrl-C to stop it.", file=sys.stderr, flush=True)
        # So that the first edit does not wait for imports.
        threading.Thread(target=_warm_up).start()
        if browser:
            threading.Thread(target=webbrowser.open, args=(workbench.address,), daemon=True).start()
        workbench.serve_until_stopped()


def _warm_up() -> None:
    bundled_configs()
    shown(glance(FIRST_CONFIG, False))


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise InputError(f"port: {port} cannot be used ({error.strerror}); choose another, or leave it out") from None


def _app(running: jobs.Jobs) -> FastAPI:
    # Whatever the environment says, nothing about a request leaves this machine.
    silent: TelemetryConfig = {"auto_configure": False, "tracing": False, "metrics": False, "logs": False}
    app = FastAPI(openapi_url=None, redirect_slashes=False, telemetry=silent)
    app.state.jobs = running
    for module in (tables, simulations, audits, findings, reports, jobs):
        app.include_router(module.routes)
    app.mount("/static", StaticFiles(packages=[("housesim.web", "static")]))
    for kind in (InputError, OSError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _on_error)
    return app


def _on_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(request, [Problem(_NO_PAGE)], error.status_code)
    if isinstance(error, RequestValidationError):
        return refusal(request, [Problem("This request is not one that the workbench's pages make.")])
    return refusal(request, jobs.problems_of(error))
