"""A metric is a file with a function that gives a `Score`. Means, errors and paired comparisons follow from that."""
