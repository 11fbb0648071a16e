"""Filling the templates, with users' text kept as text, and wrapping a page so that it can reach nothing outside."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import regex
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from rheme._version import __version__
from rheme.formats.markup import GLUE

_FOLDER = Path(__file__).parent
# HTML cannot hold these, and UTF-8 cannot hold a lone surrogate.
_UNWRITABLE = regex.compile(r"[\x00-\x08\x0e-\x1b\x7f\p{Cs}]")


@cache
def _environment(folder: Path) -> Environment:
    return Environment(
        loader=FileSystemLoader(folder / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def render(template: str, folder: Path = _FOLDER, /, **values: Any) -> Markup:
    html = _environment(folder).get_template(template).render(values)
    return Markup(_UNWRITABLE.sub("\ufffd", html.replace(GLUE, "")))


@cache
def asset(name: str, folder: Path = _FOLDER) -> str:
    return (folder / "assets" / name).read_text(encoding="utf-8")


def page(title: str, body: Markup, assets: Sequence[str] = (), style: str = "", script: str = "") -> str:
    """A whole page, with the named assets inside it. Its policy runs our own script alone, and loads nothing.

    A page with a `script` of its own is the server's, and may call the server.
    """
    code = "".join(asset(name) for name in assets if name.endswith(".js")) + script
    digest = b64encode(hashlib.sha256(code.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    ) + ("; connect-src 'self'" if script else "")
    sheets = "".join(asset(name) for name in ("base.css", *assets) if name.endswith(".css")) + style
    return str(
        render(
            "page.html",
            title=title,
            body=body,
            policy=policy,
            style=Markup(sheets),
            script=Markup(code),
            version=__version__,
        )
    )
