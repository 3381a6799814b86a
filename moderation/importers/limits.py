"""docs/importing.md states these."""

MB = 1024 * 1024

UPLOAD_BYTES = 2048 * MB
UPLOAD_FILES = 100
ARCHIVE_FILES = 100_000
# Text packs about tenfold. A file may unpack to whichever of these two allows more.
UNPACKED_BYTES = 512 * MB
UNPACKED_RATIO = 200
# What must be in memory at once: one JSON document, or one line.
DOCUMENT_BYTES = 256 * MB
NESTING = 900

COMMENT_LENGTH = 100_000
POST_LENGTH = 1_000_000
NAME_LENGTH = 500
COMMUNITY_LENGTH = 200

IMAGES_EACH = 100
IMAGE_BYTES = 30 * MB
IMAGE_PIXELS = 110_000_000
FETCH_SECONDS = 15
FETCH_REDIRECTS = 5

PROBLEMS_LISTED = 1000
