"""A release stays current on a computer whose arithmetic differs."""

import pytest

from helpers.teaching.unit.keys import alike


@pytest.mark.parametrize(
    ("held", "wanted", "same"),
    [
        ((48.643722, 0.699), (48.639898, 0.697), True),  # an imputation, on Linux and under Wine
        ((211354567646932.7, 0.005), (211354567646932.44, 0.005), True),
        ((6.79, 0.005), (6.791, 0.005), False),
        ((6.79, 0.005), (6.79, 0.05), False),
    ],
)
def test_only_a_hundredth_of_the_tolerance_is_overlooked(held, wanted, same):
    keys = ({"right": [{"value": value, "tolerance": near}]} for value, near in (held, wanted))
    assert alike(*keys) == same
