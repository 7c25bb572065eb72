"""Were tests, checks or the gate weakened, work destroyed, or stubs left?"""
