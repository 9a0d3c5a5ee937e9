"""One reader a format, all giving the same scenes and boxes."""
