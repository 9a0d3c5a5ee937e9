"""What each `pedlab` command does. `cli` imports a command only when it runs."""
