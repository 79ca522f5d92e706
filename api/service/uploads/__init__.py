"""Videos and photos that phones send."""
