"""The marking page, and the packets that take it to other computers."""

from jinja2 import ChoiceLoader, PackageLoader

from helpers.teaching import pages

templates = pages.templates.overlay(
    loader=ChoiceLoader([PackageLoader(__name__), PackageLoader(pages.__name__)])
)
