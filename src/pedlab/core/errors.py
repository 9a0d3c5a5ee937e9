"""The one exception that pedlab raises on purpose."""


class PedlabError(ValueError):
    """Input that pedlab cannot use. The message is complete without a traceback."""
