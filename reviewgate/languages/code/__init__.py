"""One module or package a programming language. See `languages.facts` for how to add one."""
