"""The one reader that turns a printed stat block into a `d20` sheet."""
