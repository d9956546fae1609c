"""What a sentence says, as a small graph, and its readers: typed facts, graph relations and trees."""
