"""The routes, and the guards that keep other sites and other machines out."""

from __future__ import annotations

import mimetypes
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, Flask, Response, abort, current_app, jsonify, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from exactcover import pictures
from exactcover.core import limits
from exactcover.core.errors import ExactCoverError, InvalidInput
from exactcover.formats import puzzle_files
from exactcover.tiling import values
from exactcover.web import edits, inputs, piece_views, views
from exactcover.web.inputs import Fields, field
from exactcover.web.jobs import Busy, Job, Jobs
from exactcover.web.questions import Question
from exactcover.web.wording import for_page

_HOSTS = ("127.0.0.1", "localhost", "::1")
_WAIT = 0.3  # seconds for which a request about a job waits for it to end
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

_routes = Blueprint("page", __name__)


def create(jobs: Jobs) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = limits.REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["jobs"] = jobs
    app.register_blueprint(_routes)
    return app


@_routes.before_app_request
def _guard() -> None:
    """Another site may point its own name at this machine, or send requests from its scripts."""
    host = request.headers.get("Host", "")
    try:
        name = urlsplit(f"//{host}").hostname
    except ValueError:
        name = None
    if name not in _HOSTS or "@" in host or "/" in host:
        abort(403, "this server answers only to the names localhost and 127.0.0.1")
    foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}" or (
        foreign and request.path != "/"  # a link from elsewhere may open the page itself
    ):
        abort(403, "this server answers only to its own page")


@_routes.after_app_request
def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


@_routes.app_errorhandler(HTTPException)
def _refused(error: HTTPException) -> tuple[Response, int]:
    reason = error.description
    if isinstance(error, RequestEntityTooLarge):
        reason = f"the request is too large: the limit is {limits.REQUEST_BYTES:,} bytes"
    return jsonify(status="error", reason=reason), error.code or 400


@_routes.app_errorhandler(ExactCoverError)
def _declined(error: ExactCoverError) -> tuple[Response, int]:
    code = 429 if isinstance(error, Busy) else 400 if isinstance(error, InvalidInput) else 422
    return jsonify(status="error", reason=for_page(error)), code


def _fields() -> Fields:
    try:
        fields = request.get_json()
    except RecursionError:
        raise InvalidInput("the request is nested too deeply") from None
    if not isinstance(fields, dict):
        raise InvalidInput("the request is a JSON object")
    return fields


def _jobs() -> Jobs:
    jobs: Jobs = current_app.extensions["jobs"]
    return jobs


def _job(name: str) -> Job:
    return _jobs().find(name) or abort(404, "that answer is no longer kept: ask again")


def _results(name: str) -> list[object]:
    answer = _job(name).answer
    return list(answer.pictures) if answer else []


def _shown(fields: Fields) -> tuple[object, str | None]:
    """The result that the request picks, or else its puzzle, and how to colour it."""
    if "job" not in fields:
        return inputs.puzzle(fields), None
    results = _results(field(fields, "job", str))
    if not results:
        raise InvalidInput("that answer has no picture")
    index = values.whole(field(fields, "index", int, 0), "index", 0, len(results) - 1)
    return results[index], field(fields, "colourBy", str, "") or None


@_routes.get("/")
def page() -> Response:
    return current_app.send_static_file("index.html")


@_routes.get("/api/menu")
def menu() -> dict[str, Any]:
    return views.menu()


@_routes.post("/api/open")
def open_puzzle() -> dict[str, Any]:
    fields = _fields()
    if "puzzle" in fields:
        return views.of_puzzle(inputs.puzzle(fields))
    puzzle, notices, parts = inputs.opened(fields)
    return views.of_puzzle(puzzle, notices) | {"parts": parts}


@_routes.post("/api/edit")
def edit() -> dict[str, Any]:
    fields = _fields()
    with inputs.collected_warnings():
        return views.of_puzzle(*edits.edited(inputs.puzzle(fields), field(fields, "edit", dict)))


@_routes.post("/api/shape")
def shape() -> dict[str, Any]:
    fields = _fields()
    if "piece" in fields:
        name, turn = field(fields, "piece", str), field(fields, "turn", int, 0)
        return piece_views.of_held(inputs.puzzle(fields), name, turn)
    grid = inputs.grid(fields)
    return piece_views.of_shape(grid, inputs.shape(grid, fields), field(fields, "colour", str, ""))


@_routes.post("/api/jobs")
def ask() -> dict[str, Any]:
    fields = _fields()
    earlier = _results(field(fields, "after", str)) if "after" in fields else []
    question = Question(inputs.puzzle(fields), fields, earlier)
    job = _jobs().start(question, field(fields, "tab", str, ""))
    del question  # so that the job alone holds the puzzle, and can free what it compiles
    return job.state(_WAIT)


@_routes.get("/api/jobs/<name>")
def follow(name: str) -> dict[str, Any]:
    return _job(name).state(_WAIT)


@_routes.delete("/api/jobs/<name>")
def cancel(name: str) -> dict[str, Any]:
    job = _job(name)
    job.cancel()
    return job.state(_WAIT)


@_routes.post("/api/draw")
def draw() -> dict[str, Any]:
    return {"picture": views.picture(*_shown(_fields()))}


@_routes.post("/api/save")
def save() -> Response:
    fields = _fields()
    kind = values.choice(field(fields, "format", str), "format", ("yaml", "svg", "png", "pdf"))
    if kind == "pdf":
        answer = _job(field(fields, "job", str)).answer
        if not (answer and answer.handout):
            raise InvalidInput("that answer has no handout")
        return Response(answer.handout.handout(kind), mimetype="application/pdf")
    if kind == "yaml":
        return Response(puzzle_files.dumps(inputs.puzzle(fields)), mimetype="application/yaml")
    result, colour_by = _shown(fields)
    mimetype = "image/svg+xml" if kind == "svg" else "image/png"
    return Response(pictures.rendered(result, kind, colour_by=colour_by), mimetype=mimetype)
