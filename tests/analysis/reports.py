"""Reading a report in a test."""


def table(report, title):
    return next(each for each in report.tables.values() if title in each.title)


def read(cell):
    return float(cell.replace(",", "").replace("−", "-"))


def words(report):
    return " ".join(str(report).split())


def titles(report):
    return [section.title for section in report.sections]
