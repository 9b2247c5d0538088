"""Saved work of version 1, rewritten as version 2. Whatever is damaged is left for the reader."""

import zlib
from typing import Any

from fnn.lab.saving.schema import FORMAT, VERSION, WorkFile

# Version 1 filed an answer under its exercise's text. These are the ids that the bundled course has
# since given them, by the CRC-32 of that text. Any other answer is still found by its text.
_IDS = {
    "AND": {
        0x9C073208: "slow-rate",
        0x53F7E113: "output-bias",
        0x8B6384E5: "negative-bias",
        0x839D5596: "low-error",
    },
    "XOR": {
        0x37908C57: "more-epochs",
        0xE61B8D58: "stall",
        0x53E28A89: "stuck-seed",
        0x4C1C3FBB: "hidden-nodes",
    },
    "Quadrants": {
        0x4AE7AC5A: "few-points",
        0x8AAC8382: "one-node",
        0x086FF848: "low-test-error",
        0xBDD7B6DD: "meaning",
    },
    "Octants": {0x167D0F6D: "two-nodes", 0x8CB430D9: "blue-slice", 0x98CDB1E9: "activation"},
    "Backprop": {
        0xD7A93D35: "output-delta",
        0xB4F16ADB: "no-push",
        0xE5C5C1FF: "no-output-bias",
        0x3E1DD775: "all-rows",
    },
    "Weights_by_Hand": {
        0x1B204E22: "and",
        0xB2E3642B: "or",
        0x42A4D438: "nand",
        0xA479CEE5: "xor",
        0xEE4BDF4B: "nodes-off",
    },
    "Playground": {
        0x3F35D606: "linear-nodes",
        0x2F45D200: "zero-weights",
        0xD19B2187: "no-hidden-layer",
        0x658B60F9: "spiral",
    },
    "Overfitting": {
        0x160A046F: "more-rows",
        0xFDF3AB22: "best-epoch",
        0xDF305A58: "training-score",
        0xB628D70D: "simple-network",
    },
    "Many_Starts": {
        0x45A6E224: "waiting",
        0x1A7EA1A4: "ten-starts",
        0xFAAC07BE: "stuck-with-three",
        0xC87136B1: "one-run",
    },
    "Your_Data": {
        0x2EDF6E57: "no-scaling",
        0x193676D8: "training-mean",
        0xA55E1DC9: "two-nodes",
        0x574EE1B6: "own-table",
    },
}


def from_version_1(old: WorkFile) -> WorkFile:
    answers = {
        page: dict(_answer(page, *item) for item in of_page.items())
        if isinstance(of_page, dict)
        else of_page
        for page, of_page in old.answers.items()
    }
    runs: dict[str, Any] = {}
    for key, roles in sorted(old.runs.items()):  # PAGE comes before PAGE/FINGERPRINT
        page, is_waiting, _ = key.partition("/")
        if not isinstance(roles, dict):
            runs[key] = roles
        elif is_waiting and isinstance(runs.setdefault(page, {}), dict):
            runs[page].setdefault("waiting", []).extend(map(_run, roles.values()))
        else:
            runs[key] = {role: _run(roles[role]) for role in ("run", "pinned") if role in roles}
    return WorkFile(old.format, VERSION, old.name, answers, runs, old.tables)


def _answer(page: str, text: str, answer: Any) -> tuple[str, Any]:
    if isinstance(answer, dict):
        answer = answer | {"text": text, "run": _run(answer.get("run"))}
        if isinstance(answer.get("response"), int | float):  # a choice among numbers
            answer["response"] = str(answer["response"])
    return _IDS.get(page, {}).get(zlib.crc32(text.encode()), text), answer


def _run(run: Any) -> Any:
    return run | {"older_arithmetic": True} if isinstance(run, dict) else run


def tab_as_file(stored: dict[str, Any]) -> dict[str, Any]:
    """What version 1 kept in a tab, by key, as the file that it would have made."""

    def under(prefix: str) -> dict[str, Any]:
        return {key.removeprefix(prefix): v for key, v in stored.items() if key.startswith(prefix)}

    head = stored["work"] if isinstance(stored.get("work"), dict) else {"answers": {}}
    return {
        "format": FORMAT,
        **head,
        "version": 1,
        "runs": under("run:"),
        "tables": under("table:"),
    }
