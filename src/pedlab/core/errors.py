class PedlabError(ValueError):
    """Input that pedlab cannot use. The message is complete without a traceback."""
