"""What each kind of event does to the state. `rules.evolve` is the way in."""
