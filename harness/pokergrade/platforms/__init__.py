"""What pokergrade hands to other systems, and to students."""
