"""The one exception whose message is written for the user."""


class DeepEPIError(Exception):
    """Something the user can put right. The app and the command line show the message without a traceback."""
