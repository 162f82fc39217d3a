from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.gradebook.model import StudentResult
from autograder.gradebook.register import Person, follow, people_in
from autograder.submissions import LmsIds, Submission
from autograder.submissions.roster import RosterStudent
from autograder.term.totals import standing_of

NOW = datetime(2026, 6, 1, tzinfo=UTC)


def standing(course, grades, drop=0, weights=None, fixed=(), due=None):
    """A grade is a percentage, a state, or None for no result."""
    assignments = [
        replace(
            course.assignment("rnn"),
            name=str(at),
            weight=weight,
            never_dropped=at in fixed,
            due=due,
        )
        for at, weight in enumerate(weights or [1] * len(grades))
    ]
    results = {
        (str(at), "ann"): StudentResult(
            student="ann", assignment=str(at), max_score=100, due=due
        ).model_copy(
            update={"state": grade}
            if isinstance(grade, str)
            else {"state": "graded", "score": grade}
        )
        for at, grade in enumerate(grades)
        if grade is not None
    }
    return standing_of(Person("", ["ann"], dict(results.keys())), assignments, results, drop, NOW)


@pytest.mark.parametrize(
    ("grades", "options", "total"),
    [
        ([100, 40], {"weights": [1, 3]}, 55),
        ([100, None, "absent", 80], {}, 45),
        ([100, None], {"due": NOW + timedelta(days=1)}, 100),
        ([100, "excused", 50], {}, 75),
        ([100, "excused", 50], {"drop": 1}, 100),
        ([70], {"drop": 3}, 70),
        ([100, 0, 50], {"drop": 1, "weights": [1, 1, 2], "fixed": [2]}, 75),
        ([100, "unmarked"], {"drop": 1}, None),
        ([100, "held"], {"weights": [1, 0]}, 100),
        (["excused"], {}, None),
    ],
)
def test_the_total(course, grades, options, total):
    assert standing(course, grades, **options).total == total


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 110), st.integers(1, 9)), min_size=4, max_size=7),
    st.integers(0, 3),
)
def test_no_other_choice_of_drops_is_better(course, parts, drop):
    choices = combinations(parts, len(parts) - drop)
    best = max(sum(g * w for g, w in kept) / sum(w for _, w in kept) for kept in choices)
    grades, weights = zip(*parts, strict=True)
    assert standing(course, grades, drop, weights).total == pytest.approx(best)


@pytest.mark.parametrize(
    ("grades", "worries"),
    [
        ([None, 100, 100], []),
        ([100, 100, None], ["Sent nothing for 2."]),
        ([90, 100, 70], ["Fell from 95% to 70% in 2."]),
        ([50, 60], ["The total is under 60%."]),
    ],
)
def test_who_is_falling_behind(course, grades, worries):
    assert standing(course, grades).worries == worries


def followed(rosters=None, **classes):
    people = {n: people_in(n, sent, (rosters or {}).get(n, [])) for n, sent in classes.items()}
    everyone, notices = follow(people)
    return sorted(" ".join(p.known_as[n] for n in sorted(p.known_as)) for p in everyone), notices


def moodle(number, name):
    return Submission(number, name, lms=LmsIds("moodle", number))


def test_moodles_participant_numbers_are_not_followed():
    first, second = (
        [moodle("1", "Ann Ash"), moodle("2", "Bo")],
        [moodle("2", "Ash, Ann"), moodle("1", "Bo")],
    )
    assert followed(a=first, b=second) == (["1 2", "2 1"], [])


def test_namesakes_are_kept_apart_unless_a_number_tells():
    twins = [moodle("1", "김민수"), moodle("2", "김민수")]
    people, notices = followed(a=twins, b=[moodle("7", "김민수")])
    assert people == ["1", "2", "7"] and notices[0].students == ("7",)
    twins = [moodle("1", "김민수 2026001"), moodle("2", "김민수 2026002")]
    assert followed(a=twins, b=[Submission("2026002")]) == (["1", "2 2026002"], [])
    assert followed(a=[Submission("1", "Kim")], b=[Submission("2", "Kim")])[0] == ["1", "2"]


def test_one_roster_joins_all_the_ids_on_it():
    rosters = {"c": [RosterStudent("0012", "Ann", ("ann", "481"))]}
    sent = {name: [Submission(id_)] for name, id_ in {"a": "ANN", "b": "481", "c": "12"}.items()}
    assert followed(rosters, **sent) == (["ANN 481 12"], [])
