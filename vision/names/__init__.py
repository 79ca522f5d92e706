"""Naming cards by their pictures, against a pool of scans."""
