"""The secret engine. The only home of hyperscan, re2 and detect-secrets."""
