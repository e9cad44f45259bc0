"""Each learning management system: its download, roster, upload and feedback."""
