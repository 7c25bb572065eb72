"""Reads the code that a change wrote: what games the tests, what is left unfinished, and what does not parse."""
