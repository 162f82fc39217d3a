"""Gives a team's submission to each of its members."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.errors import UserError
from autograder.submissions import Submission
from autograder.submissions.model import Candidate, LmsIds
from autograder.submissions.roster import Roster, RosterStudent, match_roster
from autograder.submissions.tables import header_key
from autograder.submissions.taking import distinct, take_only, with_file
from autograder.submissions.wanted import Wanted


def teams_in(roster: Sequence[RosterStudent]) -> dict[str, list[RosterStudent]]:
    """The members, by the `header_key` of their team's name."""
    teams = defaultdict(list)
    for student in roster:
        if student.team:
            teams[header_key(student.team)].append(student)
    if not teams:
        raise UserError(
            "course.yaml gives this assignment `teams`. Give --roster a class list with a column "
            "'team' or '조', Canvas's group list, or Moodle's grading worksheet."
        )
    return dict(teams)


def for_members(
    submissions: Sequence[Submission], roster: Sequence[RosterStudent], wanted: Wanted
) -> Iterator[Submission]:
    """A team is known by the name that the LMS gives it, by a member's id, or by its folder."""
    teams, by_team = teams_in(roster), defaultdict(list)
    enrolled = match_roster(Roster(tuple(roster)), submissions).students
    for sent in submissions:
        own = enrolled[sent.id].team if sent.id in enrolled else sent.id
        if team := next((key for key in map(header_key, (sent.name, own)) if key in teams), None):
            by_team[team].append(sent)
        else:
            yield sent
    for team, handed_in in by_team.items():
        if all(sent.submitted_at for sent in handed_in):
            attempts = sorted(handed_in, key=lambda sent: sent.submitted_at or 0)
        else:
            attempts = [_as_one(handed_in, wanted)]
        for member in teams[team]:
            lms = _ids_of(member, handed_in)
            yield from (replace(sent, id=member.id, name=member.name, lms=lms) for sent in attempts)


def _as_one(handed_in: Sequence[Submission], wanted: Wanted) -> Submission:
    """With no time to tell which is meant, members' files that differ wait for the instructor."""
    if len(handed_in) == 1:
        return handed_in[0]
    sent = Submission(
        id="",
        late=any(each.late for each in handed_in),
        problems=tuple(
            text for each in handed_in for text in (*each.problems, each.refusal) if text
        ),
        notes=tuple(dict.fromkeys(text for each in handed_in for text in each.notes)),
        candidates=tuple(candidate for each in handed_in for candidate in each.candidates),
        release=handed_in[0].release,
    )
    for file in (*wanted.files, *wanted.documents):
        name, having = file.name, [each for each in handed_in if file.name in each.files]
        remarks = [text for each in handed_in for text in each.remarks_by_file.get(name, ())]
        sent.remarks_by_file[name] = remarks
        taken = [Candidate(name, each.taken[name], each.files[name]) for each in having]
        if taken and not set(remarks) & set(sent.problems):
            work = [candidate for candidate in taken if not file.is_untouched(candidate.data)]
            taking = take_only(file, distinct(work or taken[:1]))
            sent = with_file(sent, name, taking)
            sent.remarks_by_file[name] = [*taking.problems, *taking.notes]
    return sent


def _ids_of(member: RosterStudent, handed_in: Sequence[Submission]) -> LmsIds | None:
    if not (known := [sent.lms for sent in handed_in if sent.lms]):
        return None
    system = known[0].system
    uploads = (
        ids for ids in known if system == "canvas" and ids.user in (member.id, *member.aliases)
    )
    return next(uploads, LmsIds(system, member.id if member.system == system else ""))
