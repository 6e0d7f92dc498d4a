"""A Python file runs as it does under `python bot.py`, and a seed fixes its luck."""

import subprocess
import sys
from contextlib import closing

import pytest

from briscola.v1.events_pb2 import Event
from briscola_client.bots.program import open_bot
from tests.client.bots.positions import turn
from tests.client.bots.programs import python_bot


def answer_of(spec, folder, match_id="1"):
    with closing(open_bot(spec, folder, seeded=True, clock_waits=True)) as bot:
        bot.tell(Event(seated={"match_id": match_id}))
        return bot.ask(turn())


def test_a_seed_fixes_sets_random_numpy_and_torch_while_loading_and_in_play(tmp_path):
    # Like the real torch, which is too large to install for a test, this one starts from the system's randomness.
    python_bot(tmp_path, "import os\nstate = os.urandom(8)\ndef manual_seed(n): globals()['state'] = n", "torch.py")
    source = """
        import random, numpy, torch
        def luck():
            own = random.Random().random(), numpy.random.default_rng().random()
            return hash("Ao"), random.random(), numpy.random.rand(), torch.state, *own
        loaded = luck()
        def choose(view):
            print(*loaded)
            print(*luck())
    """
    first, again, other = (answer_of(python_bot(tmp_path, source), tmp_path, match).remarks for match in "112")
    assert len(first) == 2 and first == again
    assert [one == two for one, two in zip(first[1].split(), other[1].split(), strict=True)] == [True, *[False] * 5]


@pytest.mark.parametrize("trainer", ["bot.py", "train.py"])
def test_a_model_that_was_pickled_by_a_script_loads_and_the_training_does_not_run_again(tmp_path, trainer):
    source = """
        import pickle
        from briscola import CARD  # The author's own module.
        class Model:
            card = CARD
        def train():
            with open("model", "xb") as file:
                pickle.dump(Model(), file)
        def choose(view):
            with open("model", "rb") as file:
                return pickle.load(file).card
        if __name__ == "__main__":
            train()
    """
    python_bot(tmp_path, "CARD = '7o'", "briscola.py")
    python_bot(tmp_path, "import bot\nbot.train()", "train.py")
    bot = python_bot(tmp_path, source)
    subprocess.run([sys.executable, trainer], cwd=tmp_path, check=True)
    answer = answer_of(bot, tmp_path)
    assert (answer.fault, answer.move) == (None, "7o")


def test_a_bot_that_is_stuck_leaves_once_nobody_reads_its_answers(tmp_path):
    runner = [sys.executable, "-m", "briscola_client.bots.script", python_bot(tmp_path, "import time; time.sleep(99)")]
    with subprocess.Popen(runner, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
        bot.stdout.close()
        assert bot.wait(30) == 0
