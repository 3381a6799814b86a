"""DiscordChatExporter's JSON. A channel is one flat thread. Its CSV is read as any table is."""

from moderation.importers.intake import Intake
from moderation.importers.links import looks_like_image
from moderation.importers.records import Record, body, count, each, value, words

NAME = "DiscordChatExporter"
# A type that the exporter has no name for is written as its number: 20 and 23 are commands' answers.
WRITTEN = {"", "Default", "Reply", "0", "19", "20", "23", "ChatInputCommand", "ContextMenuCommand"}


def recognises(record: Record) -> bool:
    return isinstance(record.get("channel"), dict) and isinstance(record.get("messages"), list)


def read(record: Record, intake: Intake) -> None:
    name, channel = words(record, "channel.name"), words(record, "channel.id")
    thread = intake.post(
        record,
        source="discord",
        id=channel or name,
        community=words(record, "guild.name"),
        # A Discord thread's name is its topic. A channel has none to drift from.
        title=name if "Thread" in words(record, "channel.type") else "",
        label=f"#{name}",
        flat=True,
    )
    for message in each(record, "messages"):
        if words(message, "type") not in WRITTEN:
            intake.skip(message, "This is a notice from Discord, not a comment.")
            continue
        is_reply = words(message, "reference.type") in ("", "Default")
        is_here = words(message, "reference.channelId") in ("", channel)
        reactions = [count(reaction.get("count")) or 0 for reaction in each(message, "reactions")]
        forwarded = value(message, "forwardedMessage")
        intake.comment(
            message,
            thread,
            id=words(message, "id"),
            parent_id=words(message, "reference.messageId") if is_reply and is_here else "",
            text=words(message, "content") or words(forwarded, "content") or body(message, "content"),
            author=words(message, "author.nickname", "author.name"),
            created_at=message.get("timestamp"),
            score=sum(reactions) if reactions else None,
            images=images(message) + images(forwarded),
        )


def images(message: object) -> list[str]:
    attached = [
        words(file, "url")
        for file in each(message, "attachments")
        if looks_like_image(words(file, "fileName")) or looks_like_image(words(file, "url"))
    ]
    return attached + [words(embed, "image.url") for embed in each(message, "embeds")]
