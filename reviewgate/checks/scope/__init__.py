"""Did the change stay inside what was asked?"""
