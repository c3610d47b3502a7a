"""Installed by regression-course, so that nbgrader hands that course's grading to `regcourse`.

nbgrader reads this file wherever it is started. Other courses and programs are not affected.
"""

import sys

if "nbgrader" in sys.modules:
    from helpers.teaching.adapter.converters import take_charge

    take_charge()
