"""Lets in only the user's own browser, and keeps what it asks for to the workbench's folder."""

import secrets
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from housesim.config.lookup import BundledKind
from housesim.core.confinement import confined_to

MAX_FORM_BYTES = 1 << 20

_NO_TOKEN = "To use the workbench, open the whole address that 'housesim serve' printed. It is new at every start."
_HEADERS = {
    # A chart's shapes carry their own styles.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Middleware that refuses a request with no token, or with another site's Host or Origin."""

    def __init__(self, app: ASGIApp, token: str, port: int, folder: Path) -> None:
        self._app, self._token, self._folder = app, token, folder
        self._hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
        # A browser shares cookies between ports, and two workbenches may run at once.
        self._cookie = f"housesim-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        if refusal := self._refusal(request):
            await PlainTextResponse(refusal[1], refusal[0], _HEADERS)(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if "token" in request.query_params:
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        with confined_to(self._folder, BundledKind.CONFIGS.folder, BundledKind.PAYTABLES.folder):
            await self._app(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        headers = request.headers
        if (host := headers.get("host")) not in self._hosts:
            return 403, "The workbench answers only at 127.0.0.1 and localhost."
        in_address = self._is_the_token(request.query_params.get("token"))
        # Another port of this machine is the same site, and so is sent the cookie.
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not in_address
        if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "The workbench answers only its own pages."
        if not (in_address or self._is_the_token(request.cookies.get(self._cookie))):
            return 403, _NO_TOKEN
        # Only an upload is streamed. Any other body is read whole.
        if request.method != "PUT" and (
            "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_FORM_BYTES
        ):
            return 413, f"This is over the limit of {MAX_FORM_BYTES >> 20} MB for a form."
        return None

    def _is_the_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._token.encode())
