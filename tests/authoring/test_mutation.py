def test_a_survivor_is_reported_until_it_is_listed_as_equivalent(own_course, autograder):
    own_course.edit("steps.py", "x.flip(1)", "x.flip(1).contiguous() if x.dim() > 1 else x")
    first = autograder("mutate", "--course", own_course.folder)
    assert first.returncode == 1
    survivors = [line.split(": ", 1)[1] for line in first.stdout.splitlines()[1:]]
    assert "x.dim() > 1 => x.dim() > 2" in survivors
    assert not any(change.startswith("x.flip(1) =>") for change in survivors)

    listing = f"reverse_steps:\n  x has three axes: {survivors}\n"
    own_course.write("solutions/steps/equivalent.yaml", listing)
    second = autograder("mutate", "--course", own_course.folder)
    assert second.returncode == 0
    assert f"{len(survivors)} equivalent, 0 survived" in second.stdout
