"""The lever study: whether a world's prices leave any one thing the best buy."""
