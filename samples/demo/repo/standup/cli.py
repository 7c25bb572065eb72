import sys

from standup.digest import digest

if __name__ == "__main__":
    print(digest(sys.stdin))
