"""Each spotter looks at one node, and yields the ways in which it might be put right."""
