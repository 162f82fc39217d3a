"""Matches those who sent something with the roster and with the entries of the policy file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.gradebook import notices
from autograder.gradebook.outcome import Notice
from autograder.gradebook.policy import Terms, address
from autograder.submissions import Submission
from autograder.submissions.roster import Roster, RosterStudent, match_roster


@dataclass
class Enrolment:
    # By student: the name and the ids on the roster, and what the policy says.
    names: dict[str, str] = field(default_factory=dict)
    other_ids: dict[str, list[str]] = field(default_factory=dict)
    terms: dict[str, Terms] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def enrol(
    senders: Mapping[str, Submission], roster: Sequence[RosterStudent], policy: Mapping[str, Terms]
) -> Enrolment:
    found = Enrolment()
    if roster:
        match = match_roster(Roster(tuple(roster)), senders.values())
        absent = {person.id: person for person in match.absent if person.id not in senders}
        found.absent = list(absent)
        for student, person in {**match.students, **absent}.items():
            found.names[student] = person.name
            found.other_ids[student] = [*filter(None, (person.id, *person.aliases))]
        found.notices += map(Notice, match.notices)
        if match.strangers:
            found.notices.append(Notice("Not on the roster.", tuple(match.strangers)))
    known_as = {id_: set(found.other_ids.get(id_, ())) for id_ in (*senders, *found.absent)}
    found.terms, unknown = address(policy, known_as)
    found.notices += notices.about_twin_ids(senders)
    found.notices += notices.about_unknown_ids(unknown, known_as)
    for student, terms in unknown.items():
        # Without a roster, only the policy can tell of a student who was excused from sending.
        if not roster and (terms.decision.excused or terms.decision.score is not None):
            found.absent.append(student)
            found.terms[student] = terms
    return found
