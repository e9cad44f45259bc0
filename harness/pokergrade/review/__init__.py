"""The local web page on which a person reviews and adjusts marks."""
