"""How anything is named, versioned, written and watched in Redis."""
