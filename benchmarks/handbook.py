"""Puts questions on the demo's handbook to the real embedded model, and judges each answer.

    python benchmarks/handbook.py benchmarks/questions/handbook_reported.yaml

DESKHAND_MODEL picks another model.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from ruamel.yaml import YAML

from deskhand import Deskhand

_HANDBOOK = Path(__file__).resolve().parents[1] / "examples/wholesale/handbook"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    cases = YAML(typ="safe").load(parser.parse_args().questions)
    verdicts, seconds = defaultdict(list), []
    with tempfile.TemporaryDirectory() as folder:
        definition = {"kind": "documents", "name": "Handbook", "folder": str(_HANDBOOK)}
        Path(folder, "handbook.yaml").write_text(json.dumps(definition), encoding="utf-8")
        with Deskhand.open(folder) as desk:
            desk.call("Handbook.sync")
            for case in cases:
                began = time.perf_counter()
                result = desk.call("Handbook.answer", {"question": case["ask"]})
                seconds.append(time.perf_counter() - began)
                if result.error:
                    raise SystemExit(result.error["message"])
                judged = _judged(case, result.output)
                for measure, is_right in judged.items():
                    verdicts[measure].append(is_right)
                verdict = "right" if all(judged.values()) else "WRONG"
                print(f"{verdict} {seconds[-1]:5.1f} s  {case['ask']}")
                print(f"{'':15}{' '.join(result.output['text'].split())}", flush=True)
    for measure, each in verdicts.items():
        print(f"{sum(each)} of {len(each)} right {measure}")
    print(f"median {statistics.median(seconds):.1f} s")


def _judged(case: dict, answer: dict) -> dict[str, bool]:
    if "says" not in case:
        return {"refusals": not answer["found"] and not answer["citations"]}
    sections = [citation["section"] for citation in answer["citations"]]
    return {
        "answers": answer["found"] and case["says"].lower() in answer["text"].lower(),
        "citations": bool(sections) and all(each.endswith(case["section"]) for each in sections),
    }


if __name__ == "__main__":
    main()
