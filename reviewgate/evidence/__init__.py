"""What an agent and a verifier leave behind: transcripts, ledgers, answers and runs."""
