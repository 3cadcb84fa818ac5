"""What the API reference shows beyond the OpenAPI document: types in words, and examples."""

import json
import re
import shlex
from typing import Any

from flask import Flask, request

Json = dict[str, Any]
# Values for the fields that an example must or should have.
_EXAMPLES = {"q": "किसान", "title": "नदीपुर समाचार", "name": "मार्च 2024"}


def type_names(schema: Json) -> list[str]:
    """Return a schema's types, of which OpenAPI gives either one or a list."""
    kinds = schema.get("type", [])
    return [kinds] if isinstance(kinds, str) else kinds


def curl_example(operation: Json, method: str, path: str, spec: Json) -> str:
    """Return a command that calls the operation, with $TOKEN and its ids as shell variables."""
    address = request.url_root.rstrip("/") + re.sub(
        r"\{(\w+)\}", lambda m: f"${m[1].upper()}", path
    )
    verb = "" if method == "get" else f"-X {method.upper()} "
    lines = [f'curl {verb}"{address}"', '-H "Authorization: Bearer $TOKEN"']
    for parameter in operation.get("parameters", []):
        name = parameter["name"]
        if parameter["in"] == "query" and (parameter.get("required") or name == "q"):
            lines.append(
                "--get --data-urlencode " + shlex.quote(f"{name}={_EXAMPLES.get(name, '')}")
            )
    for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
        fields = spec["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]["properties"]
        values = {name: _EXAMPLES[name] for name in fields if name in _EXAMPLES}
        if media_type == "application/json":
            text = json.dumps(values, ensure_ascii=False)
            lines += ['-H "Content-Type: application/json"', f"--data {shlex.quote(text)}"]
        else:
            pairs = (f"{name}={value}" for name, value in ({"file": "@page.jpg"} | values).items())
            lines += [f"-F {shlex.quote(pair)}" for pair in pairs]
    if set(operation["responses"].get("200", {}).get("content", {})) - {"application/json"}:
        lines.append("--remote-name --remote-header-name")
    return " \\\n  ".join(lines)


def install(app: Flask) -> None:
    """Give the reference's template its filters."""
    app.jinja_env.filters.update(type_names=type_names, curl_example=curl_example)
