"""Imported first, it has the libraries run as they do under the command line."""

from api.cli.app import keep_to_one_thread

keep_to_one_thread()
