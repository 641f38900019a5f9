"""The socket, and the loop that answers on it."""

import errno
import ipaddress
import socket
from collections.abc import Collection
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from textgraph.core.errors import TextGraphError


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise TextGraphError(f"Port {port} is in use on {host}. Choose another with --port.") from error
        raise TextGraphError(f"Cannot listen on {host}, port {port}: {error}. Check --host and --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small reply waits for an ACK
    return listener


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    return f"http://{f'[{address}]' if ':' in address else address}:{port}"


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def trusted_hosts(address: str, name: str, allowed: Collection[str]) -> set[str] | None:
    """On loopback, refuse other names: a web page could point its own at 127.0.0.1 and read the corpus."""
    if not (allowed or is_loopback(address)):
        return None
    return {host.lower() for host in ("localhost", "127.0.0.1", "::1", address, name, *allowed)}


def run(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=10)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
