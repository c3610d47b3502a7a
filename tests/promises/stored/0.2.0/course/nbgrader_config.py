"""Makes nbgrader's commands and Formgrader's buttons do what `regcourse` does."""

from pathlib import Path

from helpers.teaching.adapter.converters import configure

configure(get_config(), Path(__file__).parent)  # noqa: F821 (nbgrader provides get_config)
