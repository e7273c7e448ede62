"""`upperhand` with discord.py pointed at a mock. Its arguments are the mock's address, then the usual."""

import sys

import discord
import yarl

from upperhand.cli.main import main

if __name__ == "__main__":
    discord.http.Route.BASE = sys.argv[1]
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(sys.argv[1].replace("http", "ws"))
    main(sys.argv[2:])
