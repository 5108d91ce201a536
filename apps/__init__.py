"""The web application, one Django app for each layer."""
