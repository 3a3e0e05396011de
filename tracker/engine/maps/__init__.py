"""Grids, terrain, walls, sight and fog."""
