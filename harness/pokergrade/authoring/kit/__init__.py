"""The kit that students start from and check their work with."""
