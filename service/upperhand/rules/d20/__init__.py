"""The `d20` ruleset. Its rules are written once, in `steps`, which live play calls and the kernel compiles."""
