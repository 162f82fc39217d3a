"""What a person marks, as written in course.yaml."""

from pydantic import Field

from autograder.course.yaml_files import InnerPath, Name, Strict


class RubricItem(Strict):
    points: float
    text: str = Field(min_length=1, max_length=2000)


class Question(Strict):
    points: float = Field(gt=0)
    file: InnerPath = "answers.md"
    rubric: dict[Name, RubricItem] = {}
