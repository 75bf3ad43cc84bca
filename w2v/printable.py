"""Keeps users' words from acting as anything but text."""

import re

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\udc80-\udcff\ufffe\uffff]")


def printable(text: str) -> str:
    """With escapes for stray bytes, and for the characters that steer a terminal or break an SVG."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1].replace("udc", "x"), text)
