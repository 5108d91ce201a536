"""What the comparisons app offers."""
