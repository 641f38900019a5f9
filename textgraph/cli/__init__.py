"""The command line. Commands import what they need when they run, so that starting one is quick."""

import gc
import logging
import os
import sys
import warnings

import typer

from textgraph import __version__
from textgraph.cli import core, inspect, labelling, research, web
from textgraph.cli.console import say
from textgraph.core.errors import describe

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    web.app,
    core.build,
    core.train,
    core.classify,
    core.keywords,
    labelling.check,
    labelling.suggest,
    labelling.audit,
    labelling.discover,
    inspect.explain,
    inspect.similar,
    inspect.evaluate,
    inspect.export,
    web.serve,
    inspect.report,
    research.models,
    research.bench,
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _options(
    version: bool = typer.Option(False, "--version", help="Show the version."),
    debug: bool = typer.Option(False, "--debug", help="Show tracebacks and other libraries' warnings."),
) -> None:
    """Classify Chinese and English texts from few labels: build a corpus, train a model, classify new texts."""
    if version:
        print(f"textgraph {__version__}")
        raise typer.Exit


def main() -> None:
    arguments = [argument for argument in sys.argv[1:] if argument != "--debug"]  # so that it works after a command
    debug = len(arguments) < len(sys.argv) - 1
    if not debug:
        _hush()
    gc.set_threshold(200_000)  # batches hold many small lists and no cycles
    try:
        app(arguments, prog_name="textgraph")
    except Exception as error:
        if debug:
            raise
        say(f"Error: {describe(error)}", to_stderr=True)
        sys.exit(1)
    finally:
        # Otherwise Python, as it exits, searches all that was imported for cycles. But triton, which comes with torch
        # on Linux, would then print pages about leaks.
        if "triton" not in sys.modules:
            gc.freeze()


def _hush() -> None:
    if not sys.warnoptions:  # as from PYTHONWARNINGS
        warnings.simplefilter("ignore")
        logging.disable(logging.CRITICAL)
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
