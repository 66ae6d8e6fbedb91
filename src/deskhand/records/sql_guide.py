"""What a model is told before it writes SQL."""

from deskhand.core.action import Guide
from deskhand.data.gate import Gate


def sql_guide(gate: Gate, request: str) -> Guide:
    tables = "\n".join(f"{view.name}({', '.join(view.fields)})" for view in gate.sight.views())
    return Guide(f"Write one {gate.language.title} query. The tables:\n{tables}", opening="SELECT")
