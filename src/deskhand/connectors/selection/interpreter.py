"""JMESPath over Decimals, with a function that gives the values which were bound."""

from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from jmespath.functions import Functions, signature
from jmespath.visitor import Options, TreeInterpreter

from deskhand.connectors.selection.exact_json import as_text, exact
from deskhand.core.values import Json


class ExactFunctions(Functions):  # type: ignore[misc]
    """The library's own know a number as an int or a float."""

    def __init__(self, bound: Mapping[str, Any]) -> None:
        self._bound = bound

    def _get_allowed_pytypes(self, types: list[str]) -> Any:
        allowed, of_entries = super()._get_allowed_pytypes(types)
        return _with_decimal(allowed), [_with_decimal(each) for each in of_entries]

    def _subtype_check(self, current: Any, allowed: Any, types: Any, function: str) -> None:
        alike = [0 if isinstance(each, Decimal) else each for each in current]
        super()._subtype_check(alike, allowed, types, function)

    def _convert_to_jmespath_type(self, name: str) -> Any:
        return "number" if name == Decimal.__name__ else super()._convert_to_jmespath_type(name)

    @signature({"types": ["string"]})  # type: ignore[untyped-decorator]
    def _func_bound(self, name: str) -> Any:
        return self._bound.get(name)

    @signature({"types": []})  # type: ignore[untyped-decorator]
    def _func_type(self, value: Any) -> Any:
        return "number" if isinstance(value, Decimal) else super()._func_type(value)

    @signature({"types": []})  # type: ignore[untyped-decorator]
    def _func_to_string(self, value: Any) -> str:
        return as_text(value)

    @signature({"types": []})  # type: ignore[untyped-decorator]
    def _func_to_number(self, value: Any) -> Decimal | None:
        try:
            number = Decimal(as_text(value))
        except InvalidOperation:
            return None
        return number if number.is_finite() else None

    @signature({"types": ["array-number"]})  # type: ignore[untyped-decorator]
    def _func_avg(self, numbers: list[Decimal | int]) -> Decimal | None:
        return Decimal(sum(numbers)) / len(numbers) if numbers else None


class ExactInterpreter(TreeInterpreter):  # type: ignore[misc]
    def __init__(self, bound: Mapping[str, Any]) -> None:
        super().__init__(Options(custom_functions=ExactFunctions(bound)))

    def visit_literal(self, node: Json, value: Any) -> Any:
        return exact(node["value"])


def _with_decimal(names: list[str]) -> list[str]:
    return [*names, Decimal.__name__] if "float" in names else names
