"""What the secret rules and the redactor know about a change. Imported when there is something to scan."""
