"""What a lesson calls: its checked exercises, its figures' descriptions and its data as a file."""

from helpers.notebook.lesson.exercises import check, hint, prepare
from helpers.notebook.lesson.figures import describe
from helpers.notebook.lesson.files import csv_file, text_file

__all__ = ["check", "csv_file", "describe", "hint", "prepare", "text_file"]
