"""What new input plainly means, written into it. Resolving then takes every field as it stands."""
