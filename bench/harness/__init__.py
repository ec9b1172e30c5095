"""Fetches, builds and times the sides of each benchmark. `bench/run` is the way in."""
