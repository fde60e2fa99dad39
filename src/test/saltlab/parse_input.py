"""Reads a JSON list of words from the file that is named, and prints what Salt's command line makes of each."""

from __future__ import annotations

import json
import math
import sys

import salt.utils.args


def is_json(value: object, depth: int = 0) -> bool:
    if depth > 100:  # it contains itself
        return False
    if isinstance(value, dict):
        return all(isinstance(key, str) and is_json(item, depth + 1) for key, item in value.items())
    if isinstance(value, list):
        return all(is_json(item, depth + 1) for item in value)
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or isinstance(value, (str, int))


def parsed(word: str) -> object:
    """None for a value that JSON cannot carry."""
    arg, kwarg = salt.utils.args.parse_input([word], condition=False)
    fields = {"kwarg": kwarg} if kwarg else {"arg": arg}
    return fields if is_json(fields) else None


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as words:
        print(json.dumps([parsed(word) for word in json.load(words)]))
