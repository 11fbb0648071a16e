"""Analysed documents to scores."""
