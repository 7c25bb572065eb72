"""Was every site that the change forces also changed?"""
