"""Starting the app on a corpus folder, and showing it to its user alone."""

import html
import os
import secrets
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread, Timer

from fastapi import FastAPI
from filelock import FileLock, Timeout

from textgraph.core.errors import TextGraphError
from textgraph.web.app.desk import Desk
from textgraph.web.app.jobs import Jobs
from textgraph.web.app.learner import Learner
from textgraph.web.app.routes import create_app
from textgraph.web.app.upgrade import upgrade

WORK_FOLDER = ".textgraph-app"  # not the command line's, whose build and models are the user's own
_SECONDS_TO_OPEN = 120


@contextmanager
def opened(corpus: Path) -> Iterator[tuple[FastAPI, str]]:
    """Yield the app, and the token that its requests need."""
    if corpus.is_file():
        raise TextGraphError(f"{corpus} is a file, but the app opens a folder. Put it in a folder of its own.")
    folder = corpus.resolve()
    folder.mkdir(0o700, parents=True, exist_ok=True)
    (work := folder / WORK_FOLDER).mkdir(0o700, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(work / "textgraph-app.lock", timeout=0))
        except Timeout:
            raise TextGraphError(f"The app is already open on {corpus}. Use the address in its window.") from None
        upgrade(folder, work)
        desk, token = Desk(folder, work), secrets.token_urlsafe(24)
        learner = stack.enter_context(Learner(desk).running())
        yield create_app(desk, learner, Jobs(work / "textgraph-jobs"), token), token


@contextmanager
def shown_in_browser(address: str | None) -> Iterator[None]:
    """Open the address, which holds the token, without showing it to the machine's other users."""
    with ExitStack() as stack:
        if address and sys.platform not in ("win32", "darwin"):
            # Here every user can read a process's arguments, so the browser gets a private file that leads there.
            # A browser from a snap can read neither /tmp nor a hidden folder, so the file goes in the home folder.
            home = Path.home() if os.access(Path.home(), os.W_OK) else None
            private = TemporaryDirectory(prefix="textgraph-", dir=home, ignore_cleanup_errors=True)
            link, page = html.escape(address), Path(stack.enter_context(private), "open.html")
            page.write_text(f'<meta http-equiv="refresh" content="0;url={link}"><a href="{link}">textgraph</a>')
            address, timer = page.as_uri(), Timer(_SECONDS_TO_OPEN, private.cleanup)
            timer.start()
            stack.callback(timer.cancel)
        if address:
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        yield
