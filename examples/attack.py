"""A student's answer to the homework in docs/teaching.md: it copies a 2-2-1 victim.json whose
boundary has three pieces into guess.json, and needs only Python 3."""

import itertools, json, random, subprocess

oracle = subprocess.Popen(["hardlabel", "oracle", "victim.json"], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE)
answers = {}

def ask(p):  # A point is a complex number.
    if p not in answers:
        print(p.real, p.imag, file=oracle.stdin, flush=True)
        answers[p] = int(oracle.stdout.readline())
    return answers[p]

def bisect(no, yes):
    for _ in range(45):
        middle = (no + yes) / 2
        no, yes = (no, middle) if ask(middle) else (middle, yes)
    return no

def cross(u, v):
    return u.real * v.imag - u.imag * v.real

random.seed(0)
pieces, samples = [], []  # A piece (w, d) says yes where w·x + d > 0.
while len(pieces) < 3:
    pair = [complex(random.gauss(0, 4), random.gauss(0, 4)) for _ in range(2)]
    samples += pair
    no, yes = sorted(pair, key=ask)
    if ask(no) == ask(yes):
        continue
    step = 1e-4j * (yes - no)
    p, q = bisect(no, yes), bisect(no + step, yes + step)
    w = -1j * (q - p) / abs(q - p)
    if all(abs(w - known) > 1e-4 for known, _ in pieces):
        pieces.append((w, -(w.conjugate() * p).real))

def candidates():
    """Guess the output's sign, and the piece along which both neurons are on."""
    for sign, order in itertools.product([1, -1], itertools.permutations(pieces)):
        (u, a), (v, b), (w, d) = [(sign * w, sign * d) for w, d in order]
        alpha, beta = cross(w, v) / cross(u, v), cross(u, w) / cross(u, v)
        c = d - alpha * a - beta * b
        yield sign, c, [(alpha * u, alpha * a + c), (beta * v, beta * b + c)]

def mistakes(candidate):
    sign, c, neurons = candidate
    f = lambda p: sign * (sum(max(0, (w.conjugate() * p).real + b) for w, b in neurons) - c)
    return sum((f(p) > 0) != ask(p) for p in samples)

samples += [complex(random.gauss(0, 4), random.gauss(0, 4)) for _ in range(100)]
sign, c, neurons = min(candidates(), key=mistakes)
layers = [{"weight": [[w.real, w.imag] for w, _ in neurons], "bias": [b for _, b in neurons]},
          {"weight": [[sign, sign]], "bias": [-sign * c]}]
with open("guess.json", "w") as file:
    json.dump({"format": "hardlabel/1", "layers": layers}, file)
print(len(answers), "questions")
