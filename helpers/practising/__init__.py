"""Endless practice: problems from the templates, on samples of real data."""

from helpers.practising.calls import mastery, practice
from helpers.practising.problem import Problem

__all__ = ["Problem", "mastery", "practice"]
