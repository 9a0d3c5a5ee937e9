class SettingsError(ValueError):
    """A mistake in the config, which the message explains in full."""
