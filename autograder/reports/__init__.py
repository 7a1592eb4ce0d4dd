"""Turns results into files for people and spreadsheets."""
