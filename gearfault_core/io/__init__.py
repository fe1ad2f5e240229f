"""Files in and out. A format is one reader module and one line in `readers.READERS`."""
