"""Text for a place that has room for only so much."""


def clipped(text: str, most: int) -> str:
    """The ellipsis counts towards `most`."""
    return text if len(text) <= most else text[: most - 1] + "…"
