"""The parts of the API's description of itself."""
