from datetime import datetime

import pytest

from autograder.course.deadlines import DAY, LatePolicy, late_penalty, parse_time, seconds_late
from autograder.course.model import load_course
from autograder.errors import UserError


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-05 23:59",
        "2026-03-05T23:59:00+09:00",
        "2026-03-05 14:59 UTC",
        "2026-03-05T14:59Z",
        "2026-03-05 23:59 KST",
        "2026-03-05 23:59 UTC+9",
        "2026-03-05 02:59 AoE",
        "2026-03-05 09:59 America/New_York",
        "2026/3/5 11:59 pm",
        "Thu, March 5, 2026 at 11:59PM",
        "5 Mar 2026 23:59",
        "2026. 3. 5. 오후 11:59",
        "2026년 3월 5일 (목) 23시 59분",
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_time(text, "Asia/Seoul") == datetime.fromisoformat("2026-03-05T23:59+09:00")


@pytest.mark.parametrize("text", ["2026-03-25", "25.03.2026", "3/25/2026", "20260325"])
def test_a_day_alone_means_its_last_second(text):
    assert parse_time(text, "UTC").isoformat() == "2026-03-25T23:59:59+00:00"


@pytest.mark.parametrize(
    "text, zone, cause",
    [
        ("05/03/2026 23:59", "UTC", "03 May or 05 March"),
        ("March 5 23:59", "UTC", "year"),
        ("26-03-05", "UTC", "four-digit"),
        ("2026-03", "UTC", "a day"),
        ("2026-02-30", "UTC", "not a date"),
        ("2026-03-05 AoE", "UTC", "no time of day"),
        ("next week", "UTC", "not a date"),
        ("2026-03-05 23:59", None, "timezone: Asia/Seoul"),
        ("2026-07-05 23:59 EST", "America/New_York", "EDT"),
        ("2026-03-08 02:30", "America/New_York", "twice or never"),
        ("2026-11-01 01:30", "America/New_York", "twice or never"),
    ],
)
def test_doubtful_times_are_refused(text, zone, cause):
    with pytest.raises(ValueError, match=cause):
        parse_time(text, zone)


def test_lateness_is_real_time_across_a_change_of_the_clocks():
    due, sent = (parse_time(f"2026-03-0{day} 12:00", "America/New_York") for day in (7, 8))
    assert seconds_late(sent, due) == 23 * 3600
    assert seconds_late(due, sent) == 0


@pytest.mark.parametrize(
    "seconds, penalty",
    [(-5, 0), (900, 0), (901, 4), (DAY, 4), (DAY + 1, 8), (5 * DAY, 10), (5 * DAY + 1, 40)],
)
def test_penalty(seconds, penalty):
    policy = LatePolicy(grace_minutes=15, percent_per_day="10%", max_percent=25, zero_after_days=5)
    assert late_penalty(policy, 40, seconds) == penalty


def course_with(tmp_path, top, own):
    (tmp_path / "course.yaml").write_text(
        f"format: 1\n{top}\nassignments:\n  a:\n    folder: a\n    {own}\n"
        "    files: {a.py: {exercises: {f: {points: 1}}}}\n"
    )
    return load_course(tmp_path).assignment("a")


def test_course_file_gives_an_aware_due_date_and_merged_policy(tmp_path):
    top = "timezone: asia/seoul\nlate: {grace_minutes: 5, percent_per_day: 10}"
    assignment = course_with(tmp_path, top, "due: 2026-03-05\n    late: {percent_per_day: 20}")
    assert assignment.due == datetime.fromisoformat("2026-03-05T14:59:59+00:00")
    assert assignment.late == LatePolicy(grace_minutes=5, percent_per_day=20)


@pytest.mark.parametrize(
    "top, own, cause",
    [
        ("timezone: Asia/Seol", "", "timezone: .*Asia/Seoul"),
        ("", "due: 2026-03-05", "assignments.a.due: .*time zone"),
        ("late: {percent_per_day: 110}", "", "late.percent_per_day"),
    ],
)
def test_course_file_faults_name_the_key(tmp_path, top, own, cause):
    with pytest.raises(UserError, match=cause):
        course_with(tmp_path, top, own)
