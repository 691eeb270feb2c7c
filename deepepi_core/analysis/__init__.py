"""The jobs that the app, the command line and Python share: pairs, links and variants."""
