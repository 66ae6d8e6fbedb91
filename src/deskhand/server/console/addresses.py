"""Where the console's pages and files are."""

HOME = "/"
ASSETS = "/assets"
EMBED_SCRIPT = "/embed.js"
EMBED_FRAME = "/embed"
SECTIONS = (
    "account",
    "build",
    "cases",
    "chat",
    "forms",
    "inbox",
    "learning",
    "runs",
    "tables",
    "traces",
)


def is_the_consoles(path: str) -> bool:
    """These are the same for everyone, and hold no data: a page asks the API for that."""
    is_alone = path in (HOME, EMBED_SCRIPT, EMBED_FRAME)
    return is_alone or path.startswith(f"{ASSETS}/") or _section(path) in SECTIONS


def _section(path: str) -> str:
    return path.removeprefix("/").partition("/")[0]
