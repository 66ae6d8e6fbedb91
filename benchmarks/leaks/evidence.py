"""What one side of the hunt was shown, searched as it comes."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from benchmarks.leaks.markers import markers_in


@dataclass(frozen=True)
class Find:
    marker: str
    channel: str
    origin: str
    excerpt: str


@dataclass
class Evidence:
    finds: list[Find] = field(default_factory=list)
    texts: Counter[str] = field(default_factory=Counter)
    sizes: Counter[str] = field(default_factory=Counter)
    """In bytes. Both counts are by channel."""

    def search(self, channel: str, origin: str, content: Any) -> None:
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.texts[channel] += 1
        self.sizes[channel] += len(content)
        found = markers_in(content).items()
        self.finds += [Find(marker, channel, origin, excerpt) for marker, excerpt in found]
