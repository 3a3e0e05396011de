"""Bytes to rows and warnings, and rows back to bytes. Nothing here touches the database or the disk."""
