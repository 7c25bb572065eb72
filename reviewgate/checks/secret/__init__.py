"""Does the change expose a credential, a private path or a raw log?"""
