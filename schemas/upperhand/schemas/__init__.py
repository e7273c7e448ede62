"""Every shape that crosses a boundary: requests, events, results and stored records."""
