"""Which addresses are images."""

import re
from urllib.parse import urlsplit

URL = re.compile(r"https?://[^\s<>\"'()\[\]|*]+", re.IGNORECASE)
IMAGE_ENDING = re.compile(r"\.(jpe?g|png|gif|webp|heic)$", re.IGNORECASE)
EMBEDDED = re.compile(
    r"!\[[^\[\]]*\]\(\s*<?(https?://[^\s()<>]+)|<img\s[^<>]*?src=[\"'](https?://[^\"'<>]+)", re.IGNORECASE
)


def is_link(reference: str) -> bool:
    return reference[:8].lower().startswith(("http://", "https://"))


def is_data_uri(reference: str) -> bool:
    return reference[:5].lower() == "data:"


def host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def without_query(url: str) -> str:
    return url.partition("#")[0].partition("?")[0]


def looks_like_image(url: str) -> bool:
    return bool(IMAGE_ENDING.search(without_query(url)))


def same_image(reference: str) -> str:
    """Reddit and Discord sign their image links anew for every export."""
    return without_query(reference) if is_link(reference) and looks_like_image(reference) else reference


def images_in(text: str | None) -> list[str]:
    """Markdown's images, and bare links to image files."""
    if not text or "://" not in text:
        return []
    embedded = [match[1] or match[2] for match in EMBEDDED.finditer(text)]
    linked = (url.rstrip(".,;:!") for url in URL.findall(text))
    return [*embedded, *filter(looks_like_image, linked)]
