def next_ticket(connection):
    """The id of the ticket to work on, or None. Priority 1 is the most urgent; a new ticket has none yet."""
    row = connection.execute("SELECT id FROM tickets ORDER BY priority, opened LIMIT 1").fetchone()
    return row and row[0]
