"""The commands and their flags. Each calls the Python function of its name, and `shell` prints the result."""

from typing import Annotated

import typer

import housesim
from housesim.cli.commands import calculating, configs, records, simulating, verifying
from housesim.cli.options import ScheduleListCommand

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"housesim {housesim.__version__}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Exact math, simulation and reconciled payout reports for casino house games.

    Start with: housesim run massachusetts
    """


# Help lists the commands in this order.
app.command()(simulating.run)
app.command()(calculating.edge)
app.command()(calculating.sweep)
app.command()(simulating.compare)
app.command()(calculating.settle)
app.command()(records.audit)
app.command()(records.revenue)
app.command(cls=ScheduleListCommand)(records.rake)
app.command()(records.replay)
app.command("list")(configs.list_command)
app.command()(configs.init)
app.command()(configs.check)
app.command()(calculating.design)
app.command()(calculating.icm)
app.command()(calculating.risk)
app.command()(verifying.verify)
app.command()(verifying.selftest)


@app.command()
def serve(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Where your configs, records and reports are.")] = ".",
    port: Annotated[str | None, typer.Option(metavar="N", help="Default: 8642, or else any that is free.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> int:
    """Open the workbench: housesim in a browser."""
    housesim.serve(folder, port=port, browser=not no_browser)
    return 0
