"""What to say where a library of an extra is missing."""


def how_to_install(extra: str) -> str:
    return f'In Deskhand\'s folder, run: pip install ".[{extra}]"'
