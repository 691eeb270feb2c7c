"""Tables to Altair charts and py3Dmol views."""
