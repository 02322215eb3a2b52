"""File formats: other systems' exports, Threadline's archives, domain lists and training data."""
