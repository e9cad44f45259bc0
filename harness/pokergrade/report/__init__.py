"""Results, written out for people and for other programs. Import the module you need."""
