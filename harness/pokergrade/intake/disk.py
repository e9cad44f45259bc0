# ALIAS
from pokergrade.intake.tree import disk_file, disk_folder, is_folder

__all__ = ["disk_file", "disk_folder", "is_folder"]
