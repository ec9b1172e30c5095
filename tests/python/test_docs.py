"""The examples in the docstrings."""

import doctest

import tagwise


def docstrings():
    for name in tagwise.__all__:
        value = getattr(tagwise, name)
        if callable(value):
            yield name, value.__doc__
        if isinstance(value, type):
            for member, attribute in vars(value).items():
                if not member.startswith("_") and (
                    callable(attribute) or hasattr(attribute, "__get__")
                ):
                    yield f"{name}.{member}", attribute.__doc__


def run(name, text):
    test = doctest.DocTestParser().get_doctest(
        text, {"tagwise": tagwise, **vars(tagwise)}, name, name, 0
    )
    result = doctest.DocTestRunner(verbose=False).run(test)
    assert result.failed == 0, name
    return result.attempted


def test_docstring_examples():
    assert sum(run(name, text or "") for name, text in docstrings()) > 20
