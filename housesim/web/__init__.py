"""The workbench: a local web app that is a thin shell over the Python functions, as the command line is."""

from housesim.api.arguments import FilePath, Number


def serve(folder: FilePath = ".", *, port: Number | None = None, browser: bool = True) -> None:
    """Run the workbench on a folder until Ctrl-C, and print its address first. The folder is made if need be.

    While it runs, that folder is the working folder of the process.
    """
    from housesim.web.server import run_server

    run_server(folder, port, browser)
