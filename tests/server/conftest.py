import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from pages import Planted

from rheme.learning.loading import SHIPPED_SCORERS
from rheme.server.app import make_app
from rheme.server.listening import listen, server_of


@contextmanager
def running(scorer=Planted, jobs=1, **settings):
    """A server on a free port of loopback, with `planted` as its default scorer, and a client of it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pages.Offered", scorer, raising=False)
        patch.setitem(SHIPPED_SCORERS, "planted", "pages:Offered")
        app = make_app(["planted"], jobs=jobs, **settings)
    server, listener = server_of(app), listen("127.0.0.1", 0)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
        yield client
    server.should_exit = True
    thread.join(30)


@pytest.fixture(scope="session")
def client():
    """Of the one server that the tests share."""
    with running() as client:
        yield client


@pytest.fixture
def serve():
    """Starts a server with settings of its own."""
    with ExitStack() as stack:
        yield lambda *arguments, **settings: stack.enter_context(running(*arguments, **settings))
