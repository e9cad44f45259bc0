# ALIAS
from pokergrade.sandbox.process_tree import die_with_parent, kill_with_descendants

__all__ = ["die_with_parent", "kill_with_descendants"]
