"""Commands that answer a browser or another program: app and serve."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from textgraph.cli import options as o
from textgraph.cli.console import note

Port = Annotated[int, Option(min=0, max=65_535, metavar="N", help="0 takes any free port.")]


def app(
    corpus: Annotated[Path, Argument(help="A corpus folder. It is made if need be.")] = Path("corpus"),
    port: Port = 0,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
) -> None:
    """Label, review, classify and summarise in a browser, in Chinese or English."""
    from textgraph.web import listening
    from textgraph.web.app import opened, shown_in_browser

    _log_errors()
    with listening.listen("127.0.0.1", port) as listener, opened(corpus) as (pages, token):
        address = f"{listening.url_of(listener)}/#token={token}"
        note([f"Corpus folder / 语料文件夹: {corpus.resolve()}", f"Open / 请在浏览器中打开: {address}"])
        note("Keep this window open; Ctrl+C stops it. / 使用时请勿关闭此窗口，按 Ctrl+C 退出。")
        with shown_in_browser(address if browser else None):
            listening.run(pages, listener)


def serve(
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen. There is no login.")] = "127.0.0.1",
    port: Port = 8000,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Also answer to this Host, as behind a proxy; repeatable.")
    ] = None,
    max_bytes: Annotated[int, Option(min=1, metavar="N", help="The largest request.")] = 8 * 2**20,
    max_texts: Annotated[int, Option(min=1, metavar="N", help="The most texts in one request.")] = 10_000,
    device: o.Device = o.Devices.auto,
) -> None:
    """Classify and explain over HTTP."""
    from textgraph.web import listening, server
    from textgraph.web.served import Served

    with o.project(workdir, model, device=device) as project:
        served = Served(project)
    _log_errors()
    with listening.listen(host, port) as listener:
        hosts = listening.trusted_hosts(listener.getsockname()[0], host, allow_host or ())
        api, url = server.create_app(served, max_bytes, max_texts, hosts), listening.url_of(listener)
        if not listening.is_loopback(listener.getsockname()[0]):
            note("Note: whoever can reach this address can read corpus texts through /explain.")
        note(f"Serving {project.model.name} at {url} (the API is described at {url}/docs). Ctrl+C stops it.")
        listening.run(api, listener)


def _log_errors() -> None:
    """Other commands hush every log, but a server outlives its faults, so it must tell of them."""
    logging.disable(min(logging.root.manager.disable, logging.WARNING))
