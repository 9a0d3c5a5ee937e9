"""Files of detections, ours and other detectors'."""
