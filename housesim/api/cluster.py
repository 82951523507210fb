"""Deals a run on the workers of a Dask scheduler, for `--scheduler`."""

import json
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any

from housesim.core.errors import InputError
from housesim.core.words import quoted
from housesim.engine.chunks import PlayedSpan, Simulator, Span, play_span
from housesim.engine.runner import PartialTallies, distribute
from housesim.games import load_config
from housesim.report.manifest import release

SECONDS_TO_CONNECT = 4
SECONDS_WITHOUT_WORKERS = 30
SECONDS_TO_ANSWER = 60

_SECONDS_PER_SPAN = 0.5
_SECONDS_BETWEEN_LOOKS = 1
_TLS_SETTINGS = "Dask's distributed.comm.tls settings"


def play_remotely(wanted: str, config: str, span: Span) -> PlayedSpan | str:
    """Play one span on a Dask worker. A worker with a release other than `wanted` returns its own instead."""
    return play_span(_simulator(config), span) if release() == wanted else release()


@lru_cache(8)
def _simulator(config: str) -> Simulator:
    return load_config(json.loads(config)).game.simulator()


@contextmanager
def cluster_at(address: str) -> Iterator["Cluster"]:
    """Connect to the Dask scheduler at `address`, and disconnect afterwards."""

    # Dask logs a traceback for each failure that is reported here in words.
    # Each call has a filter of its own, so that runs on other threads keep theirs.
    def drop(_record: logging.LogRecord) -> bool:
        return False

    log = logging.getLogger("distributed.client")
    log.addFilter(drop)
    try:
        client = _connect(address)
        try:
            yield Cluster(client, address)
        finally:
            with suppress(OSError):
                client.close(timeout=SECONDS_TO_CONNECT)
    finally:
        log.removeFilter(drop)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import CommClosedError
    except ImportError:
        raise InputError(
            "scheduler: Dask is not installed; in housesim's folder, run pip install '.[cluster]'"
        ) from None
    uses_tls = address.startswith(("tls://", "wss://"))
    _check_tls_settings(address, uses_tls)
    try:
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except CommClosedError:
        fault = f"{quoted(address)} answered, and then closed the connection"
        advice = "if the scheduler uses TLS, give its address as tls://HOST:PORT"
        if uses_tls:
            fault = f"the TLS handshake with {quoted(address)} failed"
            advice = f"check that the scheduler uses TLS, and that both ends trust the certificates in {_TLS_SETTINGS}"
    except (OSError, ValueError, AssertionError, RuntimeError, TypeError):
        fault = f"no Dask scheduler answers at {quoted(address)}"
        advice = "start one with 'dask scheduler', and give its address as tcp://HOST:PORT"
        if uses_tls:
            fault = f"no Dask scheduler answers over TLS at {quoted(address)}"
            advice = "check that the scheduler uses TLS, and that it is running at that address"
    raise InputError(f"scheduler: {fault}; {advice}")


def _check_tls_settings(address: str, uses_tls: bool) -> None:
    from distributed import Security

    try:
        settings = Security().get_connection_args("client")
    except (OSError, ValueError) as error:
        raise InputError(f"scheduler: the certificates cannot be loaded ({error}); check {_TLS_SETTINGS}") from None
    if uses_tls and not settings["ssl_context"]:
        advice = f"set ca-file, client.cert and client.key in {_TLS_SETTINGS}"
        raise InputError(f"scheduler: {quoted(address)} is a TLS address, but Dask has no certificates; {advice}")
    if settings["require_encryption"] and not uses_tls:
        raise InputError("scheduler: Dask is set to require encryption; give the address as tls://HOST:PORT")


class Cluster:
    """A connected Dask scheduler whose workers all have this build of housesim."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._threads, self._next_look = 0, 0.0
        with self._explaining_failures():
            self._count_workers()
            self._refuse_other_releases()

    def executor_for(self, config: Mapping[str, Any]) -> "_RemoteExecutor":
        """An executor that plays the resolved `config` on the workers."""
        return _RemoteExecutor(self, json.dumps(config))

    def play(self, config: str, chunk_size: int, span: Span) -> PartialTallies:
        """Share a span out among the workers, and yield its tallies in order. `config` is JSON."""
        with self._explaining_failures():
            yield from distribute(
                span, chunk_size, partial(self._submit, config), self._count_workers, _SECONDS_PER_SPAN
            )

    def _submit(self, config: str, span: Span) -> Callable[[], PlayedSpan]:
        return partial(self._result, self._client.submit(play_remotely, release(), config, span, pure=False))

    def _result(self, future: Any) -> PlayedSpan:
        """Wait for one span. Dask itself gives a dead worker's spans to another."""
        while True:
            try:
                played: PlayedSpan | str = future.result(_SECONDS_BETWEEN_LOOKS)
            except TimeoutError:
                self._count_workers()
                continue
            if isinstance(played, str):
                raise self._other_release("a worker", played)
            return played

    def _count_workers(self) -> int:
        """The number of the workers' threads. With none, it waits a while for one to join."""
        give_up = time.monotonic() + SECONDS_WITHOUT_WORKERS
        while time.monotonic() >= self._next_look:
            if self._client.status != "running":
                raise ConnectionError
            if threads := sum(self._client.nthreads(callback_timeout=SECONDS_TO_ANSWER).values()):
                self._threads, self._next_look = threads, time.monotonic() + _SECONDS_BETWEEN_LOOKS
            elif time.monotonic() > give_up:
                raise self._error(f"has no workers; start one with 'dask worker {self._address}'")
            else:
                time.sleep(0.1)
        return self._threads

    def _refuse_other_releases(self) -> None:
        # A local function is sent whole, so even a worker without housesim can answer.
        def release_there() -> str:
            try:
                from housesim.report.manifest import release
            except ImportError:
                return "missing, or without cluster support"
            return release()

        for worker, theirs in self._client.run(release_there, callback_timeout=SECONDS_TO_ANSWER).items():
            if theirs != release():
                raise self._other_release(f"the worker {worker}", theirs)

    def _other_release(self, worker: str, theirs: str) -> InputError:
        versions = f"its housesim version is {theirs}, and this is {release()}"
        return InputError(f"scheduler: {worker} is refused: {versions}; install the same on every machine")

    def _error(self, fault: str) -> InputError:
        return InputError(f"scheduler: {quoted(self._address)} {fault}")

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (OSError, CancelledError):
            raise self._error("stopped answering; start it again") from None
        # Whatever went wrong on another machine arrives as its own kind of exception.
        except Exception as error:
            advice = "check that the scheduler and its workers have the same housesim and Dask"
            raise self._error(f"failed with {type(error).__name__}: {quoted(str(error))}; {advice}") from None


class _RemoteExecutor:
    def __init__(self, cluster: Cluster, config: str) -> None:
        self._cluster, self._config = cluster, config

    def play(self, game: Simulator, span: Span) -> PartialTallies:
        return self._cluster.play(self._config, game.chunk_size, span)
