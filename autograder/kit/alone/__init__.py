"""What only a workspace has. A release for a class leaves this folder out."""
