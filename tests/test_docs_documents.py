"""The examples of docs/documents.md, as a user would run them."""

import json
import re

import pytest

import w2v
from helpers import ROOT, shell, topic_lines, write


@pytest.mark.filterwarnings("ignore::w2v.W2VWarning")
def test_the_examples_run():
    posts = [" ".join(line) for line in topic_lines(lines=200)]
    posts[41] = "Launching a satellite. " * 5
    write("posts.txt", "\n".join(posts))
    write(
        "posts.jsonl", "\n".join(json.dumps({"id": f"p{at}", "body": post}) for at, post in enumerate(posts))
    )
    write("new-posts.txt", posts[0])
    write("queries.txt", posts[7])
    page = (ROOT / "docs/documents.md").read_text("utf-8")
    printed = shell("set -eo pipefail\n" + "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))).stdout
    assert printed.count("launching a satellite\t42\t") == 2
    assert json.loads(printed.splitlines()[-1])["results"][0]["id"] == "p7"
    [program] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(program, names := {"w2v": w2v})
    assert len(names["index"]) == len(names["posts"]) == 200
