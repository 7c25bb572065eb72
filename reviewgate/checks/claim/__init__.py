"""Do the files support what the README and docs say?"""
