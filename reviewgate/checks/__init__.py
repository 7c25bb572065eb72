"""The rules, one package a family. No family imports another."""
