"""A hub as nbgrader documents it: each user starts in a home, and all share an exchange."""

import shutil

from helpers.teaching import storage
from helpers.teaching.course import Course
from tests.small_course import UNIT, hand_in
from tests.support import run


class Hub:
    def __init__(self, released, folder):
        self._folder = folder
        self.course = Course(shutil.copytree(released.root, self.home("instructor") / "my course"))
        (exchange := folder / "exchange").mkdir()
        everyone = f"c.Exchange.root = {str(exchange)!r}\nc.CourseDirectory.course_id = 'stats'\n"
        own = {"instructor": f"c.CourseDirectory.root = {str(self.course.root)!r}", "ann": ""}
        for user, line in own.items():
            storage.write(self.home(user) / ".jupyter" / "nbgrader_config.py", everyone + line)

    def home(self, user):
        return self._folder / user

    def environment(self, user):
        return {"HOME": str(self.home(user)), "JUPYTERHUB_USER": user}

    def nbgrader(self, user, *arguments):
        return run("nbgrader", *arguments, cwd=self.home(user), env=self.environment(user))

    def solve(self, user, **answers):
        shutil.copy(
            hand_in(self.course, self._folder / "drafts", user, **answers), self.home(user) / UNIT
        )
