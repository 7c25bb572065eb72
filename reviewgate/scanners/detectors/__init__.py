"""One module for each way of finding a secret, imported when its trigger first fires.

Each has `find(text, rule, ends)`, where `ends` are the rising offsets at which the rule's trigger ended.
"""
