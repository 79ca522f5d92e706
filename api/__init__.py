"""Every way in: the command line and HTTP, over the services, over the store."""
