"""A report as JUnit XML: a suite for each file and model."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from deskhand.evals.report import CaseResult, EvalReport

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(report: EvalReport) -> str:
    suites: dict[str, list[CaseResult]] = {}
    for case in report.cases:
        name = f"{case.file} ({case.model})" if case.model else case.file
        suites.setdefault(name, []).append(case)
    root = Element("testsuites", _counts(report.cases), name="deskhand eval")
    for name, cases in suites.items():
        suite = SubElement(root, "testsuite", _counts(cases), name=name)
        suite.extend(_test_case(each, name) for each in cases)
    indent(root)
    text = _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def _test_case(case: CaseResult, suite: str) -> Element:
    about = {"name": case.name, "classname": suite, "file": case.file, "line": str(case.line)}
    element = Element("testcase", about, time=_seconds([case]))
    if case.status == "skipped":
        SubElement(element, "skipped", message="It has no recorded replies.")
    elif case.status == "failed":
        times = len(case.attempts)
        lines = [f"Passed {case.passes} of {times} times."] * (times > 1)
        failure = SubElement(element, "failure", message=case.failures[0].message)
        failure.text = "\n".join([*lines, *map(str, case.failures)])
    return element


def _counts(cases: Sequence[CaseResult]) -> dict[str, str]:
    statuses = [each.status for each in cases]
    counts = {"failures": statuses.count("failed"), "skipped": statuses.count("skipped")}
    whole = {"tests": len(cases), "errors": 0, **counts, "time": _seconds(cases)}
    return {key: str(value) for key, value in whole.items()}


def _seconds(cases: Sequence[CaseResult]) -> str:
    return f"{sum(attempt.seconds for each in cases for attempt in each.attempts):.3f}"
