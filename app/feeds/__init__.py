"""Personal feeds, and the indexes of recent activity that they are made from."""
