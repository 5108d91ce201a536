"""From evidence on a concept graph to the zone and probability of every skill."""
