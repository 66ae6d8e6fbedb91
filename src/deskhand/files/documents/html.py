"""Reads HTML, and Markdown by way of it."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from lxml import etree

from deskhand.files.documents.blocks import Block, Room, Unreadable, cleaned, one_line, table_blocks

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*(\n|\Z)", re.DOTALL)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_PARAGRAPHS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form header hr li main ol p pre section summary table td th tr ul""".split()
).union(_HEADINGS)
# Not `head`: in a page that has no `body` tag, the parser may put the content there.
_NO_CONTENT = frozenset(
    "del dialog iframe nav noscript s script select style svg template title".split()
)
_FURNITURE_ROLES = frozenset("banner contentinfo menu menubar navigation search".split())
_FURNITURE_NAMES = frozenset("breadcrumb breadcrumbs headerlink nav navbar navigation".split())
_NOT_SHOWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_END_OF_PAGE = re.compile(r"</html\s*>", re.IGNORECASE)
_START_TAG = re.compile(r"<([a-z][\w-]*+)[^<>]*+(?<!/)>", re.IGNORECASE)
_END_TAG = re.compile(r"</([\w-]+)")
_NEED_NO_END = frozenset("a br col dd dt hr img input li link meta p source td th tr wbr".split())
_MOST_SPANNED = 100
_DEEPEST_INDENT = 8


def markdown_blocks(text: str) -> list[Block]:
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    tokens = markdown.parse(_FRONT_MATTER.sub("", cleaned(text)))
    parts = [each for token in tokens for each in token.children or [token]]
    for link in (each for each in parts if each.type in ("link_open", "image")):
        link.attrs = {}  # No address is read, and a reference would repeat a long one at each use.
    markup = [each for each in parts if each.type in ("html_block", "html_inline")]
    ended = {name for each in markup for name in _END_TAG.findall(each.content.lower())}
    for each in markup:
        each.content = _with_placeholders_as_text(each.content, ended)
    return html_blocks(markdown.renderer.render(tokens, markdown.options, {}))


def _with_placeholders_as_text(markup: str, ended: set[str]) -> str:
    """A tag that is never ended is meant as text, as in `Dear <title> <name>`."""

    def shown(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        return tag[0] if name in ended or name in _NEED_NO_END else escape(tag[0])

    return _START_TAG.sub(shown, markup)


def html_blocks(text: str) -> list[Block]:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # A browser shows what follows the end of the page, and the parser would drop it.
    root = etree.fromstring(_END_OF_PAGE.sub("", text).encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise Unreadable("is damaged: its elements are nested too deeply.")
    if root is None:
        return []
    for element in [each for each in root.iterdescendants() if _is_furniture(each)]:
        element.clear(keep_tail=True)
    mains = root.xpath("//main | //*[@role='main']")
    return _Page().read(mains[0] if len(mains) == 1 else root)


def _is_furniture(element: Any) -> bool:
    """Whether it is code, or hidden, or belongs to the site around the page."""
    if element.tag in _NO_CONTENT or element.get("role") in _FURNITURE_ROLES:
        return True
    if element.get("hidden") is not None or _NOT_SHOWN.search(element.get("style", "")):
        return True
    if element.tag == "button":
        unfolds_a_section = element.get("aria-expanded") or element.getparent().tag in _HEADINGS
        return not unfolds_a_section
    if element.tag in ("header", "footer"):
        is_the_sites = next(element.iterancestors("main", "article", "section"), None) is None
        return is_the_sites and element.find(".//h1") is None
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    return element.tag in ("a", "div", "ol", "ul") and not _FURNITURE_NAMES.isdisjoint(names)


class _Page:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._texts: list[str] = []
        self._lists: list[int | None] = []
        """For each open list, the number of its next entry, or None where it has bullets."""
        self._marker = ""
        self._room = Room()

    def read(self, root: Any) -> list[Block]:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if element.tag in _PARAGRAPHS:
                self._end_paragraph()
            if event == "end":
                self._leave(element, is_root=element is root)
            elif (whole := _taken_whole(element, self._room)) is not None:
                self._blocks += whole
                walk.skip_subtree()
            else:
                self._enter(element)
        self._end_paragraph()
        return self._blocks

    def _enter(self, element: Any) -> None:
        if element.tag in ("ul", "ol"):
            self._lists.append(_number(element, "start") if element.tag == "ol" else None)
        elif element.tag == "li" and self._lists:
            number = self._lists[-1]
            indent = "  " * min(len(self._lists) - 1, _DEEPEST_INDENT)
            self._marker = indent + ("- " if number is None else f"{number}. ")
            self._lists[-1] = None if number is None else number + 1
        self._texts.append(_before(element) + (element.text or "").replace("\n", " "))

    def _leave(self, element: Any, *, is_root: bool) -> None:
        if element.tag in ("ul", "ol"):
            self._lists.pop()
        if element.tag == "li":
            self._marker = ""
        if not is_root:
            self._texts.append((element.tail or "").replace("\n", " "))

    def _end_paragraph(self) -> None:
        lines = [one_line(line) for line in "".join(self._texts).split("\n")]
        self._texts = []
        if text := "\n".join(filter(None, lines)):
            self._blocks.append(Block(self._marker + text, tight=bool(self._lists)))
            self._marker = ""


def _taken_whole(element: Any, room: Room) -> list[Block] | None:
    if element.tag in _HEADINGS:
        return [Block(_text_of(element), level=_HEADINGS[element.tag])]
    if element.tag == "pre":
        return [Block("".join(element.itertext()).strip("\n"))]
    # A table that holds headings or other tables only lays out the page.
    if element.tag == "table" and next(element.iterdescendants("table", *_HEADINGS), None) is None:
        return _table(element, room)
    return None


def _table(table: Any, room: Room) -> list[Block] | None:
    rows = [cells for row in table.iter("tr") if (cells := list(row.iterchildren("td", "th")))]
    if len(rows) < 2:
        return None
    has_header = all(cell.tag == "th" or not _text_of(cell) for cell in rows[0])
    captions = [Block(_text_of(caption)) for caption in table.iter("caption")]
    return [*captions, *table_blocks(list(_grid(rows, room)), room, has_header=has_header)]


def _grid(rows: list[list[Any]], room: Room) -> Iterator[list[str]]:
    """A merged cell stands in each row and column that it covers."""
    from_above: dict[int, dict[int, str]] = {}
    for number, cells in enumerate(rows):
        row, column = from_above.pop(number, {}), 0
        for cell in cells:
            text = _text_of(cell)
            across = min(_number(cell, "colspan") or 1, _MOST_SPANNED)
            down = min(_number(cell, "rowspan") or 1, _MOST_SPANNED, len(rows) - number)
            room.take_cell(text, across * down)
            for _ in range(across):
                while column in row:
                    column += 1
                row[column] = text
                for below in range(1, down):
                    from_above.setdefault(number + below, {})[column] = text
        room.take_cell("", max(row) + 1 - len(row))
        yield [row.get(each, "") for each in range(max(row) + 1)]


def _text_of(root: Any) -> str:
    texts = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        texts.append(" " if element.tag in _PARAGRAPHS else "")
        if event == "start":
            texts.append(_before(element) + (element.text or ""))
        elif element is not root:
            texts.append(element.tail or "")
    return one_line("".join(texts))


def _before(element: Any) -> str:
    """A footnote's mark must not run into the figure that it follows."""
    return {"br": "\n", "sup": "^"}.get(element.tag, "")


def _number(element: Any, attribute: str) -> int:
    written = element.get(attribute, "").strip()
    return int(written) if re.fullmatch(r"[0-9]{1,9}", written) else 1
