"""Whether the bot can post where a command or a click came from. Discord delivers those from anywhere."""

import discord

from upperhand.schemas.errors import Forbidden


def check_permissions(interaction: discord.Interaction) -> None:
    held, place = interaction.app_permissions, interaction.channel
    needed = {"View Channel": held.view_channel}
    if isinstance(place, discord.Thread):
        needed["Send Messages in Threads"] = held.send_messages_in_threads
        if place.locked:
            needed["Manage Threads, since this thread is locked"] = held.manage_threads
    else:
        needed["Send Messages"] = held.send_messages
    if lacking := [name for name, is_held in needed.items() if not is_held]:
        raise Forbidden(f"The bot cannot post here. It lacks {' and '.join(lacking)}.")


async def check_access(channel: discord.PartialMessageable) -> None:
    """Permissions do not say whether the bot is in a private thread. Typing needs what posting does."""
    try:
        await channel.typing()
    except discord.Forbidden as error:
        mend = "To add it to a private thread, mention it there."
        raise Forbidden(f"The bot cannot post here: Discord says '{error.text}'. {mend}") from error
