"""A TA at the review page, who fills in its real forms over HTTP."""

import threading
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from bs4 import BeautifulSoup

from autograder.review.app import server_for
from autograder.review.desk import Desk


class Assistant:
    def __init__(self, address):
        self.address = address

    def open(self, path="", fields=None, headers=None):
        data = None if fields is None else urlencode(fields, doseq=True).encode()
        request = Request(self.address + path, data, headers or {})
        try:
            response = build_opener(ProxyHandler({})).open(request)
        except HTTPError as error:
            response = error
        with response:
            self.status, self.headers, self.body = (
                response.status,
                response.headers,
                response.read(),
            )
        self.path = response.url.removeprefix(self.address).partition("#")[0]
        self.page = BeautifulSoup(self.body.decode(errors="replace"), "html.parser")
        return self

    def save(self, form, changes=None, status=200):
        """Sends a form of the open page, with these fields changed."""
        fields = {}
        for box in self.page.find("form", id=form).select("input, textarea"):
            if box.get("type") not in ("checkbox", "radio") or box.has_attr("checked"):
                fields.setdefault(box["name"], []).append(box.get("value", box.text))
        self.open(self.path, fields | (changes or {}))
        assert self.status == status, self.refusal
        return self

    def mark(self, student, question="why", status=200, **changes):
        return self.open(f"question/{question}?student={student}").save("mark", changes, status)

    def on(self, student):
        return self.open(f"student?student={student}")

    @property
    def refusal(self):
        return "".join(each.text for each in self.page.select(".refusal"))


@contextmanager
def reviewing(results, by="Jiwoo"):
    server, address = server_for(Desk(results, None, by), 0)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    try:
        yield Assistant(address)
    finally:
        server.shutdown()
