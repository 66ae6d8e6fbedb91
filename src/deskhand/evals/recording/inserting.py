"""Adds an example to the text of a definition. It only inserts, so comments and layout stay."""

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

_KEY = "examples"


def with_example(text: str, kind: str, name: str, example: str) -> str | None:
    """`example` is on one line. None where the definition is not written out in this text."""
    try:
        documents = list(YAML(typ="safe", pure=True).compose_all(text))
    except YAMLError:
        return None
    wanted = {"kind": kind, "name": name}.items()
    for document in documents:
        if isinstance(document, MappingNode):
            keys = {str(key.value): (key, value) for key, value in document.value}
            if all(key in keys and keys[key][1].value == value for key, value in wanted):
                if _KEY in keys:
                    return _added_to(text, *keys[_KEY], example)
                return _with_a_new_list(text, document, example)
    return None


def _with_a_new_list(text: str, document: MappingNode, example: str) -> str:
    if document.flow_style:
        return _inserted(text, _end_of(text, document.value[-1]), f", {_KEY}: [{example}]")
    indent = " " * document.start_mark.column
    lines = f"\n{indent}{_KEY}:\n{indent}  - {example}"
    return _inserted(text, _end_of_line(text, _end_of(text, document.value[-1])), lines)


def _added_to(text: str, key: Node, listed: Node, example: str) -> str | None:
    if listed.start_mark.index < key.end_mark.index:
        return None  # An alias: the list is another definition's too.
    if isinstance(listed, SequenceNode) and listed.flow_style:
        return _inserted(text, *_within_brackets(text, listed, example))
    if isinstance(listed, SequenceNode):
        line = text[text.rfind("\n", 0, listed.start_mark.index) + 1 :]
        indent = " " * (len(line) - len(line.lstrip(" ")))
        end = _end_of_line(text, _end_of(text, (key, listed)))
        return _inserted(text, end, f"\n{indent}- {example}")
    if isinstance(listed, MappingNode):
        return _made_a_list(text, key, listed, example)
    if listed.value:
        return None
    line = f"\n{' ' * key.start_mark.column}  - {example}"
    return _inserted(text, _end_of_line(text, key.end_mark.index), line)


def _within_brackets(text: str, listed: SequenceNode, example: str) -> tuple[int, str]:
    if not listed.value:
        return listed.end_mark.index - 1, example
    return _end_of(text, (listed, listed.value[-1])), f", {example}"


def _made_a_list(text: str, key: Node, alone: MappingNode, example: str) -> str:
    """A single example may stand without brackets."""
    start, end = alone.start_mark.index, _end_of(text, (key, alone))
    if alone.flow_style:
        return f"{text[:start]}[{text[start:end]}, {example}]{text[end:]}"
    end = _end_of_line(text, end)
    entry = text[start:end].replace("\n", "\n  ")
    return f"{text[:start]}- {entry}\n{' ' * alone.start_mark.column}- {example}{text[end:]}"


def _end_of(text: str, pair: tuple[Node, Node]) -> int:
    """Where a value's last character is. A block's own mark lies past the comments after it."""
    holder, node = pair
    is_an_alias = node.start_mark.index < holder.start_mark.index
    if is_an_alias or (isinstance(node, ScalarNode) and not node.value and not node.style):
        return int(holder.end_mark.index)
    if not isinstance(node, CollectionNode) or node.flow_style:
        return len(text[: node.end_mark.index].rstrip())
    last = node.value[-1]
    return _end_of(text, last if isinstance(node, MappingNode) else (node, last))


def _end_of_line(text: str, position: int) -> int:
    return len(text) if (end := text.find("\n", position)) < 0 else end


def _inserted(text: str, position: int, new: str) -> str:
    return text[:position] + new + text[position:]
