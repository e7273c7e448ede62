"""Events into sentences, posts and recaps."""
