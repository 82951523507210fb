"""Runs long work in the background, tells a page how far it is, and stops it."""

import secrets
import threading
from collections.abc import Callable
from contextvars import copy_context
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from markupsafe import Markup

from housesim.api.crashes import describe_crash
from housesim.api.result import Result
from housesim.core.errors import InputError, Problem
from housesim.core.progress import Cancelled, Progress
from housesim.report.html import to_html_body
from housesim.views.glance import estimates_view
from housesim.web.folder import REPORTS, own_path
from housesim.web.pages import Reply, link, page, part, problem_list

Watcher = Callable[[Progress], None]
Work = Callable[[Watcher], Reply]

MAX_RUNNING = 8
_FINISHED_KEPT = 100
_SECONDS_TO_WAIT = 0.4
"""Work that ends within this is answered at once, with no bar."""
_STEP_BETWEEN_POINTS = 1.03

routes = APIRouter()


class Job:
    """One piece of work on a thread of its own. `panel` is the id of the element that shows its progress."""

    def __init__(self, title: str, panel: str, work: Work, after: "Job | None") -> None:
        self.id, self.title, self.panel = secrets.token_hex(8), title, panel
        self.progress = Progress("Starting", 0, 0)
        self.is_stopping = False
        self._history: list[Progress] = []
        self._chart, self._drawn, self._drawing = Markup(), self.progress, threading.Lock()
        self._reply: Reply = {}
        # The context confines the work to the folder.
        self.thread = threading.Thread(target=copy_context().run, args=(self._run, work, after))

    @property
    def is_running(self) -> bool:
        return not self._reply

    def reply(self, seconds: float) -> Reply:
        """The work's own reply if it ends within `seconds`, and otherwise its progress."""
        self.thread.join(seconds)
        return self._reply or {"job": link("/job/state", id=self.id), "parts": {self.panel: self._panel()}}

    def _panel(self) -> str:
        latest, history = self.progress, self._history.copy()
        with self._drawing:
            if history and latest.estimates and latest is not self._drawn:
                steps = history if history[-1] is latest else [*history, latest]
                self._chart, self._drawn = to_html_body(estimates_view(steps), [], "live"), latest
        return part("progress.html", job=self, chart=self._chart)

    def _watch(self, progress: Progress) -> None:
        if self.is_stopping:
            raise Cancelled
        if progress.label != self.progress.label and progress.unit:
            self._history = []
        if progress.estimates and (not self._history or progress.done > self._history[-1].done * _STEP_BETWEEN_POINTS):
            self._history.append(progress)
        self.progress = progress

    def _run(self, work: Work, after: "Job | None") -> None:
        reply: Reply = {}
        try:
            if after:
                after.thread.join()
            self._watch(self.progress)
            reply = work(self._watch)
        except Cancelled:
            reply = {"parts": {self.panel: part("stopped.html")}}
        # A panic in Polars is no Exception.
        except BaseException as error:
            reply = {"problems": problem_list(problems_of(error))}
        finally:
            self._reply = {"problems": [], **reply, "parts": {self.panel: "", **reply.get("parts", {})}}


class Jobs:
    """The work that is under way, and that which ended lately."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._latest: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, title: str, work: Work, panel: str = "progress", replacing: str = "") -> Reply:
        """Start work, and give the first reply. It stops the last work that had the same key in `replacing`.

        Work with a `title` is listed among the reports while it runs.
        """
        with self._lock:
            earlier = self._latest.get(replacing) if replacing else None
            if earlier:
                earlier.is_stopping = True
            if title and len(self.listed()) >= MAX_RUNNING:
                raise InputError(f"{MAX_RUNNING} jobs are running; wait for one, or stop one under Reports")
            job = self._latest[replacing] = Job(title, panel, work, earlier)
            for old in [each for each in self._jobs.values() if not each.is_running][:-_FINISHED_KEPT]:
                del self._jobs[old.id]
            self._jobs[job.id] = job
            self._latest = {key: each for key, each in self._latest.items() if each.is_running}
            job.thread.start()
        return job.reply(_SECONDS_TO_WAIT)

    def report(self, title: str, command: Callable[[Watcher], Result]) -> Reply:
        """Start a command that writes a report, which is opened when it is done."""
        own_path(REPORTS)
        return self.start(title, lambda watch: {"go": link("/report", name=command(watch)["report"].parent.name)})

    def listed(self) -> list[Job]:
        """The work that is running and has a title."""
        return [job for job in self._jobs.copy().values() if job.title and job.is_running]

    def get(self, job_id: str) -> Job:
        if job := self._jobs.get(job_id):
            return job
        raise InputError("This work is no longer running. If it finished, its report is under Reports.")

    def stop_all(self) -> None:
        """Stop all work, and wait until it has cleared up after itself."""
        running = list(self._jobs.values())
        for job in running:
            job.is_stopping = True
        for job in running:
            job.thread.join()


def problems_of(error: BaseException) -> list[Problem]:
    """What to tell the user of any exception."""
    return list(error.problems) if isinstance(error, InputError) else [describe_crash(error)]


def _jobs_of(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


Running = Annotated[Jobs, Depends(_jobs_of)]


@routes.get("/job")
def job_page(id: str, jobs: Running) -> Response:
    return page("job.html", job=jobs.get(id))


@routes.get("/job/state")
def job_state(id: str, jobs: Running) -> Reply:
    return jobs.get(id).reply(_SECONDS_TO_WAIT)


@routes.post("/job/stop")
def stop_job(id: str, jobs: Running) -> Reply:
    jobs.get(id).is_stopping = True
    return {}
