"""Any accepted image as an upright one with no metadata."""

import base64
from dataclasses import dataclass
from io import BytesIO

from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from moderation.importers import limits

register_heif_opener()
Image.MAX_IMAGE_PIXELS = limits.IMAGE_PIXELS

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF")
LONGEST_SIDE = 2048
THUMBNAIL_SIDE = 480
TOO_HEAVY = f"The image is larger than {limits.IMAGE_BYTES // limits.MB} MB."
TOO_LARGE = f"The image has more than {limits.IMAGE_PIXELS // 10**6} megapixels."


class BadImage(ValueError):
    pass


@dataclass(frozen=True)
class Picture:
    content: bytes
    thumbnail: bytes
    extension: str
    width: int
    height: int


def from_data_uri(uri: str) -> bytes:
    try:
        return base64.b64decode(uri.partition(";base64,")[2] + "==")
    except ValueError as error:
        raise BadImage("The data URI is not valid base64.") from error


def decode(content: bytes) -> Image.Image:
    if len(content) > limits.IMAGE_BYTES:
        raise BadImage(TOO_HEAVY)
    try:
        opened = Image.open(BytesIO(content), formats=FORMATS)
        if opened.width * opened.height > limits.IMAGE_PIXELS:
            raise Image.DecompressionBombError
        opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        upright = ImageOps.exif_transpose(opened)
        if upright.mode.startswith("I;16"):
            upright = upright.convert("I").point(lambda level: level / 256)
        return upright.convert("RGBA" if upright.has_transparency_data else "RGB")
    except Image.DecompressionBombError as error:
        raise BadImage(TOO_LARGE) from error
    except Exception as error:  # each decoder has errors of its own for a damaged file
        raise BadImage("This is not a JPEG, PNG, WebP, GIF or HEIC image, or it is damaged.") from error


def clean(content: bytes) -> Picture:
    image = decode(content)
    image.info = {}
    # Screenshots stay sharp, and transparency stays, as PNG.
    extension = "png" if image.mode == "RGBA" or content.startswith((b"\x89PNG", b"GIF")) else "jpeg"
    small = image.copy()
    small.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return Picture(encode(image, extension), encode(small, "webp"), extension, image.width, image.height)


def encode(image: Image.Image, kind: str) -> bytes:
    buffer = BytesIO()
    image.save(buffer, kind, quality=90)
    return buffer.getvalue()
