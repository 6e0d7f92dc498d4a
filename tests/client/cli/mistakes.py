from tests.nodes import run


def refused(*words, status=1):
    """The one line that a failing command prints."""
    result = run(*words)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1), result
    return result.stderr
