import pytest


@pytest.fixture(scope="session")
def all_text():
    """All that a folder's files hold, the kit's aside."""

    def read(folder):
        paths = (path for path in folder.rglob("*") if path.is_file() and "_kit" not in path.parts)
        return "\n".join(path.read_text("utf-8", "replace") for path in paths)

    return read
