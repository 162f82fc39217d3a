"""A course without torch whose exercises call each other, for changes in the middle of a week."""

from tests.importing.homework import write

STATS = '''\
"""Small statistics."""

import math

DIGITS = 6

### BEGIN SOLUTION
def _total(xs):
    return math.fsum(float(x) for x in xs)
### END SOLUTION


def mean(xs):
    """The mean."""
    ### BEGIN SOLUTION
    return _total(xs) / len(xs)
    ### END SOLUTION


def variance(xs):
    """The mean squared distance from the mean."""
    ### BEGIN SOLUTION
    middle = mean(xs)
    return mean([(x - middle) ** 2 for x in xs])
    ### END SOLUTION


def spread(xs):
    """The root of the variance."""
    ### BEGIN SOLUTION
    return math.sqrt(variance(xs))
    ### END SOLUTION
'''
ENDS = '''\
def width(xs):
    """From the least to the greatest."""
    ### BEGIN SOLUTION
    return max(xs) - min(xs)
    ### END SOLUTION
'''
TEST = """

@pytest.mark.exercise("{0}")
def test_{0}(student, rng, reference):
    reference.assert_match(result=student.{0}(rng.array(5).tolist()))
"""
HOMES = {"mean": "stats.py", "variance": "stats.py", "spread": "stats.py", "width": "ends.py"}
SECTION = "\n## About {0}\n\nHow {0} works.\n\n> **Exercise:** `{0}` in `{1}`, about 5 minutes.\n"
FILES = {
    "course.yaml": """\
format: 1
libraries: []
assignments:
  hw:
    folder: hw
    data: [heights.csv]
    questions:
      why: {points: 5}
    files:
      units.py: {}
      stats.py:
        exercises:
          mean: {points: 1}
          variance: {points: 2}
          spread: {points: 4}
      ends.py:
        exercises:
          width: {points: 8}
""",
    "solutions/hw/units.py": "METRE = 1\n",
    "solutions/hw/stats.py": STATS,
    "solutions/hw/ends.py": ENDS,
    "solutions/hw/hints.yaml": "".join(f"{name}: [Think of {name}.]\n" for name in HOMES),
    "solutions/hw/mistakes.yaml": """\
format: 2
variance:
  - {id: cubes, credit: 0.5, explanation: Cubes., edits: [{"2": "3"}]}
""",
    "exercises/hw/README.md": "# Spread\n" + "".join(SECTION.format(*e) for e in HOMES.items()),
    "exercises/hw/answers.md": "Why?\n",
    "exercises/hw/heights.csv": "1.5\n",
    "exercises/hw/tests/test_stats.py": "import pytest\n" + "".join(map(TEST.format, HOMES)),
}


def spread_course(new_course):
    course = new_course()
    write(course.folder, FILES)
    return course


def edit(path, old, new):
    data = path.read_bytes()
    assert old.encode() in data, old
    path.write_bytes(data.replace(old.encode(), new.encode()))


def set_key(course, exercise, key):
    edit(course.folder / "course.yaml", f" {exercise}: {{", f" {exercise}: {{{key}: true, ")


def screen(done, status=0):
    assert done.returncode == status and "Traceback" not in done.stdout, done.stdout
    return " ".join(done.stdout.split())
