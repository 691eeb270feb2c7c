import click

from deepepi_core.paths import APP_ROOT


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("streamlit_options", nargs=-1, type=click.UNPROCESSED)
def app(streamlit_options: tuple[str, ...]) -> None:
    """Open the app in a browser. Options such as --server.port go to Streamlit."""
    from streamlit.web.cli import main

    main(["run", str(APP_ROOT / "app.py"), *streamlit_options], prog_name="streamlit")
