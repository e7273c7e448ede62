"""What a game master writes before play: sheets, set-ups, adventures and worlds."""
