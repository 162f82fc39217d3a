"""The pages of `autograder review`, and who may see them."""

import io
import secrets
from collections import Counter
from collections.abc import Callable
from typing import Any

from flask import Blueprint, Flask, Response, abort, redirect, request, send_file, url_for
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from autograder.errors import GraderFault, UserError
from autograder.gradebook.building import stored
from autograder.gradebook.marking import groups_on
from autograder.gradebook.marks import revision
from autograder.reports.feedback import excerpt
from autograder.reports.pages import render
from autograder.review.desk import Desk
from autograder.review.saving import Overtaken, Saving, Writes, as_edited, submit
from autograder.review.showing import Shown

HOST = "127.0.0.1"
LARGEST_FORM = 2**20
CONTENT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; frame-src 'self'; "
    "script-src 'nonce-{}'; form-action 'self'; frame-ancestors 'self'; base-uri 'none'"
)


def server_for(desk: Desk, port: int) -> tuple[BaseWSGIServer, str]:
    """The server, and the one address that opens it. Other users of the machine lack its token."""
    token, nonce = secrets.token_urlsafe(18), secrets.token_hex(12)
    app = Flask(__name__, static_folder=None)
    app.config |= {"TRUSTED_HOSTS": [HOST, "localhost"], "MAX_CONTENT_LENGTH": LARGEST_FORM}
    app.register_blueprint(Pages(desk, nonce).routes(), url_prefix=f"/{token}")

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = CONTENT_POLICY.format(nonce)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"
        response.headers["Cache-Control"] = "no-store"
        return response

    server = make_server(HOST, port, app, threaded=True, request_handler=QuietHandler)
    return server, f"http://{HOST}:{server.server_port}/{token}/"


class QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass


class Pages:
    def __init__(self, desk: Desk, nonce: str) -> None:
        self._desk, self._nonce = desk, nonce

    def routes(self) -> Blueprint:
        routes, both = Blueprint("review", __name__), ["GET", "POST"]
        routes.add_url_rule("/", view_func=self.overview, methods=both)
        routes.add_url_rule("/question/<name>", view_func=self.question, methods=both)
        routes.add_url_rule("/exercise/<name>", view_func=self.exercise, methods=both)
        routes.add_url_rule("/student", view_func=self.student, methods=both)
        routes.add_url_rule("/file", view_func=self.file)
        routes.before_request(self._desk.catch_up)
        for kind in (UserError, GraderFault, OSError):
            routes.register_error_handler(kind, lambda error: self._page("layout", error))
        return routes

    def overview(self) -> Any:
        if request.method == "POST":
            self._desk.update_grades()
            return redirect(url_for(".overview"), 303)
        pile = self._desk.pile(self._desk.marks())
        groups = {each.name: groups_on(each.name, pile) for each in self._desk.assignment.exercises}
        marked = Counter(name for result in pile for name in result.points)
        return self._page("overview", pile=pile, groups=groups, marked=marked)

    def question(self, name: str) -> Any:
        desk = self._desk
        question = desk.assignment.questions.get(name) or abort(404)
        refusal = self._save(lambda saving: saving.question(name))
        pile = desk.pile(marks := desk.marks())
        if not pile:
            raise UserError("There is no work to mark yet.")
        asked = request.values.get("student")
        own = [r.student for r in desk.sharing(desk.result(asked))] if asked else []
        at = next((n for n, result in enumerate(pile) if result.student in own), -1)
        unmarked = [r for r in (*pile[at + 1 :], *pile[: at + 1]) if name not in r.points]
        if request.method == "POST" and not refusal:
            step = {"previous": -1, "stay": 0, "next": 1}.get(request.form.get("go", ""))
            if step is None and not unmarked:
                return redirect(url_for(".overview"), 303)
            following = unmarked[0] if step is None else pile[(at + step) % len(pile)]
            return redirect(url_for(".question", name=name, student=following.student), 303)
        if asked and at < 0:
            raise refusal or UserError(f"{asked} has no work that can be marked now.")
        result = pile[at] if asked else (unmarked or pile)[0]
        answer = desk.files(result).get(question.file)
        return self._page(
            "question",
            refusal,
            name=name,
            question=question,
            pile=pile,
            result=result,
            answer=answer and Shown(answer, name),
            mark=marks.on(result.student, result.digest).get(name),
            earlier=[
                m for on, m in marks.on_other_work(result.student, result.digest) if on == name
            ],
            rubric=marks.rubrics[name],
            left=len(unmarked),
        )

    def exercise(self, name: str) -> Any:
        desk = self._desk
        exercise = next((e for e in desk.assignment.exercises if e.name == name), None) or abort(
            404
        )
        refusal = self._save(lambda saving: saving.group(name))
        if request.method == "POST" and not refusal:
            return redirect(url_for(".exercise", name=name, _anchor=request.form.get("form")), 303)
        groups = [*groups_on(name, desk.pile(marks := desk.marks())).values()]
        excerpts = {
            r.student: excerpt(r.settled[name], {f: c.data for f, c in desk.files(r).items()})
            for group in groups
            for r in group
        }
        return self._page(
            "exercise", refusal, exercise=exercise, groups=groups, excerpts=excerpts, marks=marks
        )

    def student(self) -> Any:
        desk, name = self._desk, request.form.get("exercise")
        refusal = self._save(lambda saving: saving.exercise(name) if name else saving.decision())
        student = request.args.get("student", "")
        if request.method == "POST" and not refusal:
            desk.update_grades()
            return redirect(
                url_for(".student", student=student, _anchor=request.form.get("form")), 303
            )
        result, held = desk.result(student), desk.outcome.held.get(student)
        return self._page(
            "student",
            refusal,
            result=result,
            marks=desk.marks(),
            held=held,
            candidates=[*map(Shown, desk.candidates(held))] if held else [],
            files=[*map(Shown, desk.files(result).values())],
        )

    def file(self) -> Any:
        attempts = self._desk.outcome.attempts.get(request.args.get("student", ""), ())
        for candidate in (each for attempt in attempts for each in self._desk.candidates(attempt)):
            if stored(candidate).sha256 == request.args.get("hash"):
                media_type = Shown(candidate).media_type
                return send_file(
                    io.BytesIO(candidate.data),
                    media_type or "application/octet-stream",
                    as_attachment=not media_type,
                    download_name=candidate.path.rpartition("/")[2],
                )
        abort(404)

    def _save(self, writes_of: Callable[[Saving], Writes]) -> UserError | None:
        """Saves a form that was sent. A refusal is shown above that form, as it was filled in."""
        try:
            if request.method == "POST":
                submit(self._desk, request.form, writes_of)
        except UserError as refusal:
            return refusal
        return None

    def _page(self, template: str, refusal: Exception | None = None, **values: Any) -> Any:
        page = render(
            f"review/{template}.html",
            desk=self._desk,
            nonce=self._nonce,
            refusal=refusal,
            typed=as_edited(request.form),
            url_for=url_for,
            revision=revision,
            stored=stored,
            **values,
        )
        return page, 409 if isinstance(refusal, Overtaken) else 400 if refusal else 200
