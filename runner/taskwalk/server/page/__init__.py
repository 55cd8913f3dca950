"""Serves the web page: one HTML file, and scripts and styles that need no build."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import FileResponse, HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from taskwalk import reports, translation
from taskwalk.platforms import NATIVE, PHONES, PLATFORMS

router = APIRouter(include_in_schema=False)

_HERE = Path(__file__).parent
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}


@cache
def _files() -> dict[str, Path]:
    """Only what is listed here is served, so no path comes from a request."""
    static = _HERE / "static"
    own = (one for one in static.rglob("*") if one.suffix in _TYPES)
    shared = Path(reports.__file__).parent / "templates" / "report.css"
    return {shared.name: shared} | {one.relative_to(static).as_posix(): one for one in own}


@router.get("/")
def page(request: Request) -> HTMLResponse:
    templates = Environment(
        loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined
    )
    templates.globals.update(translation.for_templates())
    templates.globals.update(platforms=PLATFORMS, native=NATIVE, phones=PHONES)
    with translation.speaking(translation.accepted(request.headers.get("accept-language", ""))):
        html = templates.get_template("index.html").render(catalog=translation.for_scripts())
    return HTMLResponse(html, headers=_HEADERS)


@router.get("/page/{name:path}")
def static_file(name: str) -> FileResponse:
    if (path := _files().get(name)) is None:
        raise HTTPException(404, "The page has no such file.")
    return FileResponse(path, media_type=_TYPES[path.suffix], headers=_HEADERS)
