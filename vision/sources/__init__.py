"""Where pictures come from: recordings, photos, webcams and streams."""
