"""Does the evidence (required files, ledger, retries, final answer) support completion?"""
