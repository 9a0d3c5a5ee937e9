"""From an image to boxes: the scan, suppression and the detector."""
