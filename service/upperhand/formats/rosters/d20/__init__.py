"""Bestiaries of d20 games. Each format is mapped to a printed block, which `stat_blocks` reads."""
