"""BPMN and CMMN files. One that passes its check is also run."""

import re
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from random import Random
from xml.sax.saxutils import escape

from benchmarks.parsers.expressions import VARIABLES, condition
from benchmarks.parsers.fuzzing import Fuzzer, Round
from deskhand import Result
from deskhand.flows.bpmn import model as bpmn_model
from deskhand.flows.bpmn.support import ACTIVITIES, GATEWAYS
from deskhand.flows.cmmn import model as cmmn_model

_TYPES = {bool: "boolean", int: "integer", str: "string"}
_INPUTS = {name: {"type": _TYPES[type(value)]} for name, value in VARIABLES.items()}
_FORM = """<extensionElements><x:formField id="size" type="long" defaultValue="2">
<x:constraint name="min" config="1"/></x:formField>
<x:formField id="sort" type="enum"><x:value id="new"/></x:formField></extensionElements>"""
_OF_BPMN = (
    *(*ACTIVITIES, *GATEWAYS, "startEvent", "endEvent", "boundaryEvent", "process"),
    *("intermediateThrowEvent", "linkEventDefinition", "signalEventDefinition", "timeCycle"),
    *("standardLoopCharacteristics", "eventDefinitionRef", "terminateEventDefinition"),
)
_OF_CMMN = (
    *(*cmmn_model.STAGES, *cmmn_model.TASKS, *cmmn_model.LISTENERS, "milestone", "sentry"),
    *("planItem", "exitCriterion", "entryCriterion", "repetitionRule", "defaultControl"),
)
_FURTHER_NODES = f"""<subProcess id="sub"><startEvent id="in"/><task id="work"/>
<sequenceFlow id="inner" sourceRef="in" targetRef="work"/></subProcess>
<userTask id="ask" name="Ask" x:assignee="${{word}}" x:candidateGroups="a, b">{_FORM}</userTask>
<boundaryEvent id="late" attachedToRef="ask"><timerEventDefinition>
<timeDuration>P3D</timeDuration></timerEventDefinition></boundaryEvent>
<intermediateCatchEvent id="paid" name="Paid"><messageEventDefinition/></intermediateCatchEvent>
<serviceTask id="many" name="Members"><multiInstanceLoopCharacteristics>
<loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics></serviceTask>"""
_FURTHER_ITEMS = f"""<planItem id="stage" definitionRef="staged"><itemControl>
<manualActivationRule/><requiredRule><condition>${{yes}}</condition></requiredRule></itemControl>
</planItem><stage id="staged" autoComplete="true"><planItem id="ask" definitionRef="asked"/>
<planItem id="late" definitionRef="timer"/></stage>
<humanTask id="asked" name="Ask" x:assignee="${{word}}">{_FORM}</humanTask>
<timerEventListener id="timer"><timerExpression>R2/P3D</timerExpression></timerEventListener>"""


def _flows(*path: str, holding: str = "") -> str:
    ends = (f'id="{a}_{b}" sourceRef="{a}" targetRef="{b}"' for a, b in pairwise(path))
    return "".join(f"<sequenceFlow {each}>{holding}</sequenceFlow>" for each in ends)


def _process(chance: Random) -> tuple[str, str]:
    """A row of gateways, each with a way out to an error. And the error that it must end in."""
    tests = [condition(chance, 0) for _ in range(3)]
    body = errors = ""
    for n, (text, _) in enumerate([*tests, ("true", True)]):
        written = f"<conditionExpression>${{{escape(text)}}}</conditionExpression>"
        errors += f'<error id="error{n}" errorCode="out{n}"/>'
        body += f'<exclusiveGateway id="g{n}" default="g{n}_g{n + 1}"/>'
        body += f'<endEvent id="end{n}"><errorEventDefinition errorRef="error{n}"/></endEvent>'
        body += _flows(f"g{n}", f"end{n}", holding=written) + _flows(f"g{n}", f"g{n + 1}")
    body += f'<startEvent id="start"/><parallelGateway id="g4"/>{_FURTHER_NODES}'
    body += _flows("start", "sub", "g0") + _flows("g4", "ask", "paid") + _flows("g4", "many")
    first = [*(is_true for _, is_true in tests), True].index(True)
    return _file(bpmn_model.NAMESPACE, f'{errors}<process id="p">{body}</process>'), f"out{first}"


def _file(namespace: str, content: str) -> str:
    return f'<definitions xmlns="{namespace}" xmlns:x="urn:x">{content}</definitions>'


def _definition(kind: str) -> dict[str, object]:
    return {"kind": kind, "name": "Drawn", "file": f"fuzzed.{kind}", "inputs": _INPUTS}


def bpmn(one: Round) -> None:
    """A run leaves by the first gateway whose condition Python finds true."""

    def run(diagram: str) -> Result | None:
        one.club.check(_definition("bpmn"), diagram)
        return None if _has_a_loop(diagram) else one.club.call("Drawn", VARIABLES)

    diagram, expected = _process(one.chance)
    assert one.valid(run, diagram).error["code"] == expected
    for _ in range(4):
        one.mutant(run, one.mutate.xml(diagram, _OF_BPMN))


def _has_a_loop(diagram: str) -> bool:
    """Such a run ends only at its limit, which takes long."""
    order: TopologicalSorter[str] = TopologicalSorter()
    for source, target in re.findall(r'sourceRef="(\w+)" targetRef="(\w+)"', diagram):
        order.add(target, source)
    try:
        order.prepare()
    except CycleError:
        return True
    return False


def _case(chance: Random) -> tuple[str, set[str]]:
    """Milestones that each wait for an earlier one and a condition. And those that are reached."""
    body = '<planItem id="m0" definitionRef="mark"/><milestone id="mark"/>'
    reached = {"m0"}
    for n in range(1, 5):
        source, (text, is_true) = f"m{chance.randrange(n)}", condition(chance, 0)
        body += f"""<planItem id="m{n}" definitionRef="mark"><entryCriterion sentryRef="s{n}"/>
            </planItem><sentry id="s{n}"><planItemOnPart sourceRef="{source}">
            <standardEvent>occur</standardEvent></planItemOnPart>
            <ifPart><condition>${{{escape(text)}}}</condition></ifPart></sentry>"""
        reached |= {f"m{n}"} if is_true and source in reached else set()
    plan = f'<casePlanModel id="whole">{body}{_FURTHER_ITEMS}</casePlanModel>'
    return _file(cmmn_model.NAMESPACE, f'<case id="c">{plan}</case>'), reached


def cmmn(one: Round) -> None:
    """A milestone is reached where its source is, and Python finds its condition true."""

    def completed(diagram: str) -> set[str]:
        one.club.check(_definition("cmmn"), diagram)
        if not (case := one.club.call("Drawn", VARIABLES).output.get("case")):
            return set()
        one.club.call("Drawn.start", {"case": case, "item": "stage"})
        plan = one.club.call("Drawn.show", {"case": case}).output["plan"]
        return {each["item"] for each in plan if each["state"] == "completed"}

    diagram, expected = _case(one.chance)
    assert one.valid(completed, diagram) == expected
    for _ in range(4):
        one.mutant(completed, one.mutate.xml(diagram, _OF_CMMN))


FUZZERS = (Fuzzer("BPMN", bpmn, 1), Fuzzer("CMMN", cmmn, 1))
