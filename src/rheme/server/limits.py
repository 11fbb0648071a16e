"""What keeps the server answering: a gate on the size and number of requests, and lanes for the work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

import anyio
from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

Result = TypeVar("Result")
Lane = Literal["short", "long", "file"]

_LONG_TEXT = 20_000


@dataclass(frozen=True)
class Limits:
    megabytes: int = 20
    """Of a request's body."""
    characters: int = 500_000
    """Of a text."""
    requests: int = 32
    """Running or waiting at one time."""
    rows: int = 10_000
    """Of a file."""
    silence: float = 30.0
    """Seconds for which a body may stall while it holds a place."""

    @property
    def bytes(self) -> int:
        return self.megabytes * 2**20

    def lane(self, text: str) -> Lane:
        """Where a text is worked on, if it is short enough to be taken at all."""
        if len(text) > self.characters:
            cause = f"the text has {len(text):,} characters, and this server takes {self.characters:,}; split it"
            raise HTTPException(413, cause)
        return "long" if len(text) > _LONG_TEXT else "short"


class Gate:
    """Turns a request for work away before its body is read, so memory is bounded by the limits."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self.app = app
        self.limits = limits
        self.admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        # Any site that the user visits could otherwise make the browser post work here.
        if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return await JSONResponse({"detail": "other sites may not call this server"}, 403)(scope, receive, send)
        if self.admitted >= self.limits.requests:
            busy = {"detail": f"the server is busy with {self.admitted} requests; try again shortly"}
            return await JSONResponse(busy, 503, {"Retry-After": "5"})(scope, receive, send)
        self.admitted += 1
        try:
            await self.app(scope, self._metered(receive, int(headers.get("content-length", 0))), send)
        finally:
            self.admitted -= 1

    def _metered(self, receive: Receive, declared: int) -> Receive:
        received = 0

        async def metered() -> Message:
            nonlocal received
            if declared <= self.limits.bytes:
                try:
                    with anyio.fail_after(self.limits.silence):
                        message = await receive()
                except TimeoutError:
                    raise HTTPException(408, "the request stopped arriving") from None
                received += len(message.get("body", b""))
                if received <= self.limits.bytes:
                    return message
            raise HTTPException(413, f"the request is larger than this server's limit of {self.limits.megabytes} MiB")

        return metered


class Lanes:
    """Long texts take turns in a lane of their own, and so do files, so a short text never waits behind either."""

    def __init__(self, cores: int) -> None:
        self.cores = cores
        widths: dict[Lane, int] = {"short": cores, "long": 1, "file": 1}
        self._lanes = {lane: anyio.Semaphore(width) for lane, width in widths.items()}
        self._running = 0

    async def run(self, lane: Lane, request: Request, work: Callable[[int], Result]) -> Result:
        """`work(threads)`, off the event loop. It is dropped if its client left while it waited."""
        async with self._lanes[lane]:
            if await request.is_disconnected():
                raise HTTPException(408, "the client left")
            self._running += 1
            threads = self.cores - 1 if lane == "long" else self.cores // self._running
            try:
                return await anyio.to_thread.run_sync(work, max(1, threads))
            finally:
                self._running -= 1
