"""Matches those who sent something with the roster and with what has been decided about them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.batch.teams import teams_in
from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.gradebook import notices
from autograder.gradebook.marks import Marks
from autograder.gradebook.outcome import Notice
from autograder.gradebook.policy import Decision, Policy, Terms, address, combined, terms_for
from autograder.submissions import Submission
from autograder.submissions.roster import Roster, RosterStudent, match_roster
from autograder.submissions.tables import header_key

# What is decided about one member's submission holds for the team, which has only the one.
ABOUT_THE_SUBMISSION = {"submitted", "use", "attempt"}


@dataclass
class Enrolment:
    # By student: what the roster says, and what has been decided.
    names: dict[str, str] = field(default_factory=dict)
    other_ids: dict[str, list[str]] = field(default_factory=dict)
    teams: dict[str, str] = field(default_factory=dict)
    terms: dict[str, Terms] = field(default_factory=dict)
    extra_slip_days: dict[str, int] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def enrol(
    assignment: Assignment,
    senders: Mapping[str, Submission],
    roster: Sequence[RosterStudent],
    policy: Policy,
    marks: Marks,
) -> Enrolment:
    found = _on_the_roster(senders, roster, assignment.teams) if roster else Enrolment()
    marks.other_ids = found.other_ids
    known_as = {id_: set(found.other_ids.get(id_, ())) for id_ in (*senders, *found.absent)}
    decisions, unknown = address(policy.decisions, known_as)
    standing, strangers = address(policy.standing, known_as)
    for team in dict.fromkeys(found.teams.values()):
        members = [student for student in found.teams if found.teams[student] == team]
        for name in [name for name in unknown if header_key(name) == header_key(team)]:
            shared = unknown.pop(name)
            decisions |= {id_: combined(decisions.get(id_), shared) for id_ in members}
    found.notices += notices.about_twin_ids(senders)
    found.notices += notices.about_unknown_ids({**unknown, **strangers}, known_as)
    for student, decision in unknown.items():
        # Without a roster, only the policy can tell of a student who was excused from sending.
        if not roster and (decision.excused or decision.score is not None):
            found.absent.append(student)
            decisions[student] = decision
    for student in (*senders, *found.absent):
        if saved := marks.decision(student):
            decisions[student] = merged = combined(decisions.get(student), saved)
            if any(getattr(merged, key) != value for key, value in saved.decided.items()):
                text = "The policy file overrules what was decided on the review page."
                found.notices.append(Notice(text, (student,)))
    for student in (*senders, *found.absent):
        decision = combined(decisions.get(student), *_shared_with(student, found.teams, decisions))
        try:
            found.terms[student] = terms_for(assignment, decision, standing.get(student))
        except ValueError as error:
            raise UserError(f"{marks.decision_path(student)}: {error}") from None
    found.extra_slip_days = {student: own.extra_slip_days for student, own in standing.items()}
    return found


def _on_the_roster(
    senders: Mapping[str, Submission], roster: Sequence[RosterStudent], has_teams: bool
) -> Enrolment:
    match = match_roster(Roster(tuple(roster)), senders.values())
    absent = {person.id: person for person in match.absent if person.id not in senders}
    found = Enrolment(absent=list(absent), notices=[*map(Notice, match.notices)])
    teams = teams_in(roster) if has_teams else {}
    for student, person in {**match.students, **absent}.items():
        found.names[student] = person.name
        found.other_ids[student] = [*filter(None, (person.id, *person.aliases))]
        if members := teams.get(header_key(person.team)):
            found.teams[student] = members[0].team
    if match.strangers:
        found.notices.append(Notice("Not on the roster.", tuple(match.strangers)))
    return found


def _shared_with(
    student: str, teams: Mapping[str, str], decisions: Mapping[str, Decision]
) -> list[Decision]:
    own = (
        d for other, d in decisions.items() if other in teams and teams[other] == teams.get(student)
    )
    return [Decision(**each.model_dump(include=ABOUT_THE_SUBMISSION)) for each in own]
