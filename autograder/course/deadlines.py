"""Due dates and the late policy, as written in course.yaml."""

from autograder.course.yaml_files import Strict


class LatePolicy(Strict):
    grace_minutes: float = 0
