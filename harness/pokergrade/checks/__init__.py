"""What any assignment may use. A check is written once for every language, and knows no points."""
