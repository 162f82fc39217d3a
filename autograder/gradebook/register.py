"""Follows each student from one assignment's results to the next, whatever their id is there."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from autograder.gradebook.outcome import Notice
from autograder.submissions import Submission
from autograder.submissions.names import name_keys
from autograder.submissions.roster import Roster, RosterStudent, loose, match_roster, numbers_in

ADVICE = "Give `autograder rescore` a --roster with the ids of both."


@dataclass(eq=False)
class Person:
    name: str
    # Those that last. Moodle numbers its participants anew in each assignment.
    ids: list[str]
    # By assignment, their id in its results.
    known_as: dict[str, str] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.ids[0] if self.ids else ""

    @property
    def keys(self) -> set[str]:
        return {key for id_ in self.ids for key in (id_.casefold(), loose(id_)) if key}


def people_in(
    assignment: str, senders: Sequence[Submission], roster: Sequence[RosterStudent]
) -> list[Person]:
    enrolled = match_roster(Roster(tuple(roster)), senders).students
    people = []
    for sent in senders:
        listed = enrolled.get(sent.id)
        ids = [listed.id, *listed.aliases] if listed else []
        ids += [*(numbers_in(sent.name) if sent.lms else ()), sent.id]
        passing = {sent.lms.user} if sent.lms and sent.lms.system == "moodle" else set()
        passing |= {listed.id} if listed and listed.system == "moodle" else set()
        lasting = [id_ for id_ in dict.fromkeys(ids) if id_ and id_ not in passing]
        people.append(Person(listed and listed.name or sent.name, lasting, {assignment: sent.id}))
    return people


def follow(classes: Mapping[str, list[Person]]) -> tuple[list[Person], list[Notice]]:
    """Everyone once, and what is in doubt. A doubtful student is kept apart, never guessed."""
    everyone: list[Person] = []
    notices = []
    # A class with a roster goes first, since it can join two that have different ids.
    for name in sorted(classes, key=lambda n: -max((len(p.ids) for p in classes[n]), default=0)):
        people, doubtful, known = classes[name], [], len(everyone)
        pairs = list(_candidates(people, everyone))
        claims = Counter(candidate for _person, found in pairs for candidate in found)
        for person, found in pairs:
            if len(found) == 1 and claims[found[0]] == 1:
                found[0].ids = [*dict.fromkeys([*found[0].ids, *person.ids])]
                found[0].name = found[0].name or person.name
                found[0].known_as |= person.known_as
            else:
                everyone.append(Person(person.name, person.ids, dict(person.known_as)))
                doubtful += [person.known_as[name]] * bool(found)
        if doubtful:
            text = f"It is not clear who these students of {name} are in other assignments."
            notices.append(Notice(f"{text} {ADVICE}", tuple(doubtful)))
        elif 2 * (len(people) - (len(everyone) - known)) < min(known, len(people)):
            notices.append(Notice(f"Most ids of {name} are in no other assignment. {ADVICE}"))
    return everyone, notices


def _candidates(
    people: Sequence[Person], known: Sequence[Person]
) -> Iterator[tuple[Person, list[Person]]]:
    """Those who share the most ids. A name counts only where one side has no id at all."""
    by_key, by_name = defaultdict(list), defaultdict(list)
    for person in known:
        for key in person.keys:
            by_key[key].append(person)
        for key in name_keys(person.name):
            by_name[key].append(person)
    for person in people:
        shared = Counter(other for key in person.keys for other in by_key[key])
        likeliest = [other for other in shared if shared[other] == max(shared.values())]
        namesakes = {other: None for key in name_keys(person.name) for other in by_name[key]}
        yield person, likeliest or [other for other in namesakes if not (other.ids and person.ids)]
