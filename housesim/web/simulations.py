"""The page that starts a simulation."""

from typing import TypedDict

from fastapi import APIRouter, Response
from pydantic import BaseModel

from housesim.api import commands
from housesim.api.result import Result
from housesim.games import LoadedConfig, load_config
from housesim.report.manifest import BUNDLED
from housesim.web import folder
from housesim.web.jobs import Running, Watcher
from housesim.web.pages import Reply, page

routes = APIRouter()


class Simulation(BaseModel):
    config: str
    length: str = ""
    seed: str = ""


class RunLength(TypedDict, total=False):
    """The argument that gives a run's length."""

    hands: str | None
    events: str | None


def run_length(config: LoadedConfig, typed: str) -> RunLength:
    """A form's one field for the length, as whichever of hands and events the game counts. Blank is the config's."""
    length = typed or None
    return {"hands": length} if config.game.settings.run_unit == "hands" else {"events": length}


@routes.get("/simulate")
def simulate_page(config: str = BUNDLED + folder.FIRST_CONFIG) -> Response:
    return page("simulate.html", chosen=config, own=folder.own_configs(), bundled=folder.bundled_configs())


@routes.post("/simulate/defaults")
def defaults(asked: Simulation) -> Reply:
    """Say what the chosen config's run is counted in, and how long it is by default."""
    settings = load_config(folder.config_path(asked.config)).game.settings
    unit = "Hands" if settings.run_unit == "hands" else "Tournaments or matches"
    hints = {"length-hint": f"{settings.run_length:,}", "seed-hint": str(settings.simulation.seed)}
    return {"parts": {"length-label": unit, **{key: f"If blank, {each}." for key, each in hints.items()}}}


@routes.post("/simulate")
def simulate(asked: Simulation, jobs: Running) -> Reply:
    path = folder.config_path(asked.config)

    def command(watch: Watcher) -> Result:
        length = run_length(load_config(path), asked.length)
        return commands.run(path, **length, seed=asked.seed or None, format=folder.FORMATS, progress=watch)

    return jobs.report(f"Simulation of {path.stem}", command)
