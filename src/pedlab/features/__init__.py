"""Window descriptors, and the image pyramid that they share."""
