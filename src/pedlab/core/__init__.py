"""What every other package builds on: boxes, scenes, files and threads."""
