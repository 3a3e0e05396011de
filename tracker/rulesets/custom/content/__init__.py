"""Starting points, spreadsheets and the rules page."""
