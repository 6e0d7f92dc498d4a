"""From a class's folder, as the students and their learning platform filled it, to entries that can be started."""
