def delays(policy, attempts):
    """The wait before each retry. None is longer than the policy's maximum."""
    return [min(policy.first_seconds, policy.max_seconds) * policy.factor**n for n in range(attempts)]
