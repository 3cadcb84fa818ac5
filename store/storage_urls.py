"""The URLs of the folders and buckets in which scans are kept."""

from pathlib import Path
from urllib.parse import unquote

import regex

_S3_URL = regex.compile(r"s3://(?P<bucket>[\w.-]+)(?:/(?P<prefix>.*))?")


def standard_url(url: str) -> str:
    """Return the one spelling of a folder's or bucket's URL under which files are recorded."""
    if url.startswith("file:///"):
        return folder_of(url).as_uri()
    if match := _S3_URL.fullmatch(url):
        prefix = filter(None, (match["prefix"] or "").split("/"))
        return "/".join([f"s3://{match['bucket']}", *prefix])
    raise ValueError("it must be file:///folder or s3://bucket/prefix")


def folder_of(url: str) -> Path:
    """Return the folder that a file:// URL names."""
    return Path(unquote(url.removeprefix("file://")))
