"""The built-in rubrics, shipped as package data."""
