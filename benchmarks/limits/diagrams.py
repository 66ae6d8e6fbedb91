"""The limits on BPMN and CMMN files."""

from itertools import pairwise

from benchmarks.limits.bench import Bench, Work
from benchmarks.limits.service import Crowd
from benchmarks.limits.trials import trial
from deskhand.flows.bpmn.model import NAMESPACE as BPMN
from deskhand.flows.cmmn.model import NAMESPACE as CMMN

_AROUND = 4
"""The elements from the root down to a task's `extensionElements`."""


def _process(body: str) -> str:
    return f'<definitions xmlns="{BPMN}"><process id="p">{body}</process></definitions>'


def _run(bench: Bench, body: str, suffix: str = "bpmn", **given: object) -> Work:
    plan = f'<case id="c"><casePlanModel id="whole">{body}</casePlanModel></case>'
    case = f'<definitions xmlns="{CMMN}">{plan}</definitions>'
    bench.file(f"drawn.{suffix}", _process(body) if suffix == "bpmn" else case)
    definition = {"kind": suffix, "name": "Drawn", "file": f"drawn.{suffix}"}
    bench.define(definition | {"inputs": {name: {"type": "integer"} for name in given}})
    return lambda: (bench.check(), bench.calling("Drawn", **given)())


def _extended(bench: Bench, content: str) -> Work:
    return _run(bench, f'<task id="t"><extensionElements>{content}</extensionElements></task>')


def _flow(name: object, source: str, target: str, holding: str = "") -> str:
    ends = f'sourceRef="{source}" targetRef="{target}"'
    return f'<sequenceFlow id="f{name}" {ends}>{holding}</sequenceFlow>'


def _on_a_condition(bench: Bench, text: str) -> Work:
    flow = _flow(1, "s", "e", f"<conditionExpression>{text}</conditionExpression>")
    return _run(bench, f'<exclusiveGateway id="s"/><endEvent id="e"/>{flow}', a=1)


@trial("Bytes in a YAML file", 100)
def a_diagram(bench: Bench, size: int) -> Work:
    bench.padded("drawn.bpmn", _process('<task id="t"/>'), size)
    return bench.check


@trial("Levels in a diagram's XML", 1_000)
def elements_in_elements(bench: Bench, size: int) -> Work:
    return _extended(bench, "<a>" * (size - _AROUND) + "</a>" * (size - _AROUND))


@trial("Elements in a diagram's XML", 9)
def many_elements(bench: Bench, size: int) -> Work:
    return _extended(bench, "<a/>" * (size - _AROUND))


@trial("Elements in a diagram's XML", 1_000, only_beyond=True)
def a_sentry_that_all_use(bench: Bench, size: int) -> Work:
    part = '<planItemOnPart sourceRef="i"><standardEvent>create</standardEvent></planItemOnPart>'
    criteria = '<exitCriterion sentryRef="s"/>' * (side := int(size**0.5))
    body = f'<planItem id="i" definitionRef="m">{criteria}</planItem><milestone id="m"/>'
    return _run(bench, f'{body}<sentry id="s">{part * side}</sentry>', "cmmn")


@trial("Characters in a diagram's expression", 500)
def a_row_of_tests(bench: Bench, size: int) -> Work:
    return _on_a_condition(bench, f"${{{'a == 2 || ' * (size // 10 - 1)}a  == 1}}")


@trial("Levels in a diagram's expression", 5)
def brackets_in_brackets(bench: Bench, size: int) -> Work:
    return _on_a_condition(bench, f"${{{'(a == 2 || ' * size}a == 1{')' * size}}}")


@trial("Activities and other nodes in a BPMN file")
def a_row_of_tasks(bench: Bench, size: int) -> Work:
    names = [f"t{n}" for n in range(size)]
    flows = (_flow(source, source, target) for source, target in pairwise(names))
    return _run(bench, "".join([*(f'<task id="{name}"/>' for name in names), *flows]))


@trial("Levels of BPMN subprocesses", 3)
def subprocesses(bench: Bench, size: int) -> Work:
    opening = "".join(f'<subProcess id="s{n}">' for n in range(size))
    return _run(bench, f'{opening}<task id="t"/>{"</subProcess>" * size}')


@trial("Open paths of a BPMN run", 50)
def a_wide_fork(bench: Bench, size: int) -> Work:
    flows = "".join(_flow(n, "fork", "join") for n in range(size))
    return _run(bench, f'<parallelGateway id="fork"/><parallelGateway id="join"/>{flows}')


@trial("Instances of a BPMN activity", 10**9)
def instances(bench: Bench, size: int) -> Work:
    marker = "multiInstanceLoopCharacteristics"
    count = f"<loopCardinality>{size}</loopCardinality>"
    return _run(bench, f'<task id="t"><{marker}>{count}</{marker}></task>')


@trial("Plan items in a CMMN case")
def milestones(bench: Bench, size: int) -> Work:
    items = "".join(f'<planItem id="i{n}" definitionRef="m"/>' for n in range(size))
    return _run(bench, f'{items}<milestone id="m"/>', "cmmn")


@trial("Levels of CMMN stages", 100)
def stages(bench: Bench, size: int) -> Work:
    items = [f'<planItem id="i{n}" definitionRef="s{n}"/>' for n in range(size)]
    drawn = (f'<stage id="s{n}">{inner}</stage>' for n, inner in enumerate([*items[1:], ""]))
    return _run(bench, items[0] + "".join(drawn), "cmmn")


@trial("Elements that a BPMN run passes", only_beyond=True)
def an_endless_loop(bench: Bench, _: int) -> Work:
    flows = _flow(1, "s", "a") + _flow(2, "a", "b") + _flow(3, "b", "a")
    return _run(bench, f'<startEvent id="s"/><task id="a"/><task id="b"/>{flows}')


@trial("CMMN transitions for one event", only_beyond=True)
def an_endless_repetition(bench: Bench, _: int) -> Work:
    again = "<itemControl><repetitionRule/></itemControl>"
    body = f'<planItem id="i" definitionRef="s">{again}</planItem><stage id="s"/>'
    return _run(bench, body, "cmmn")


@trial("BPMN tasks at work at once", 5, is_cut=True)
def many_tasks(bench: Bench, size: int) -> Work:
    names = [f"t{n}" for n in range(size)]
    drawn = "".join(f'<serviceTask id="{name}"/>{_flow(name, "fork", name)}' for name in names)
    bench.file("drawn.bpmn", _process(f'<parallelGateway id="fork"/>{drawn}'))
    tasks = [{"id": name, "call": "Get"} for name in names]
    run = bench.define(
        {"kind": "rest", "name": "Get", "url": bench.service(crowd := Crowd())},
        {"kind": "bpmn", "name": "Drawn", "file": "drawn.bpmn", "tasks": tasks},
    ).calling("Drawn")
    return lambda: run() and crowd.most in range(1, size)
