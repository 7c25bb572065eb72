"""Chooses the next support ticket."""
