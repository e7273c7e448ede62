"""The `d20` ruleset. Its rules are all in `steps`, which live play calls and the kernel compiles."""
