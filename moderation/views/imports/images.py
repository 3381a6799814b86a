from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response

from moderation import access
from moderation.models import Attachment


def image(request: HttpRequest, pk: int, small: bool = False) -> HttpResponseBase:
    """An image is stored once, and shown to the members of any community in which it was posted."""
    shown = Attachment.objects.filter(image=pk).select_related("image")
    attachment = access.visible(access.signed_in(request), shown, via="thread__community").first()
    if not (attachment and attachment.image):
        raise Http404
    file, tag = attachment.image.thumbnail if small else attachment.image.file, f'"{attachment.image.digest}"'
    try:
        response = get_conditional_response(request, tag) or FileResponse(
            file.open("rb"), content_type=f"image/{str(file.name).rpartition('.')[2]}"
        )
    except FileNotFoundError as error:
        raise Http404 from error
    # The browser asks each time, so that signing out or erasing takes effect at once.
    response["Cache-Control"], response["ETag"] = "private, no-cache", tag
    return response
