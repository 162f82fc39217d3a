import json

from tests.importing.homework import write


class NewCourse:
    """A course that `autograder new` has started, driven from the command line."""

    def __init__(self, top, autograder):
        self.top, self.folder, self._autograder = top, top / "course", autograder
        assert autograder("new", "course", self.folder).returncode == 0

    def run(self, *arguments, status=0):
        done = self._autograder(*arguments, cwd=self.folder, merged=True)
        assert done.returncode == status and "Traceback" not in done.stdout, done.stdout
        return done.stdout

    def bring(self, files, *options, name="hw", status=0):
        source = write(self.top / f"source-{name}", files)
        return self.run("import", source, "--as", name, *options, status=status)

    def release(self, *options, name="hw"):
        self.run("release", name, "--out", self.top / "release", *options)
        return self.top / "release"

    def grade(self, submissions, name="hw"):
        """By student and exercise, its result."""
        for student, files in submissions.items():
            write(self.top / "class" / student, files)
        self.summary = self.run("grade", name, self.top / "class", "--out", self.top / "results")
        paths = (self.top / "results/students" / student / "result.json" for student in submissions)
        results = [json.loads(path.read_bytes()) for path in paths]
        return {r["student"]: {e["name"]: e for e in r["exercises"]} for r in results}
