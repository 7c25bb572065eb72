# Scratch work for a talk. It shows what happens with no cap.
import random

for n in range(8):
    print(n, 2 * 3**n * random.random())
