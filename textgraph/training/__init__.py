"""Fitting, validating and calibrating models."""
