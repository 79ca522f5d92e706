"""The routes, by subject. Each only translates between HTTP and the service."""
