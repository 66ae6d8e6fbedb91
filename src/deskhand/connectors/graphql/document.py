"""What a GraphQL document says of itself."""

from dataclasses import dataclass
from functools import lru_cache

from graphql import GraphQLError, OperationDefinitionNode, OperationType, parse, print_ast

from deskhand.core.errors import DefinitionError
from deskhand.core.templates import placeholders


@dataclass(frozen=True)
class Variable:
    is_required: bool
    is_text: bool


@dataclass(frozen=True)
class Operation:
    is_a_mutation: bool
    variables: dict[str, Variable]


@lru_cache(maxsize=1024)
def operation_in(query: str) -> Operation:
    if spliced := placeholders(query):
        raise DefinitionError(
            f"A query is fixed, and no template. Declare the variable ${spliced[0]} in it."
        )
    try:
        found = [each for each in parse(query).definitions if type(each) is OperationDefinitionNode]
    except GraphQLError as error:
        place = "".join(f" on its line {each.line}" for each in error.locations or ())
        raise DefinitionError(f"The query is not valid GraphQL{place}. {error.message}") from None
    except RecursionError:
        raise DefinitionError("The query is nested too deeply.") from None
    if len(found) != 1 or found[0].operation is OperationType.SUBSCRIPTION:
        raise DefinitionError("`query` must hold one query or one mutation, and any fragments.")
    variables = {
        each.variable.name.value: Variable(
            is_required=(written := print_ast(each.type)).endswith("!") and not each.default_value,
            is_text=written.rstrip("!") in ("String", "ID"),
        )
        for each in found[0].variable_definitions or ()
    }
    return Operation(found[0].operation is OperationType.MUTATION, variables)
