"""Bots in processes of their own, well and badly behaved. The cheap card of `turn()` is 2b."""

import json
import sys
import threading
from contextlib import ExitStack, closing

import pytest

from briscola.v1.events_pb2 import Event
from briscola_client.bots import check
from briscola_client.bots.program import STRIKES, open_bot
from briscola_node.refusal import Refusal
from briscola_node.rules import SIGNALS
from tests.client.bots.positions import turn
from tests.client.bots.programs import exec_bot, processes_left_under, processes_under, python_bot

SEATED, ENDED = Event(seated={"seat": 0}), Event(match_ended={"reason": "played"})


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def start(spec, **options):
            bot = stack.enter_context(closing(open_bot(spec, **options)))
            bot.tell(SEATED)
            bot.wait_until_ready()
            return bot

        yield start
    assert not processes_left_under(tmp_path)


@pytest.mark.parametrize(
    "spec, advice",
    [
        ("clever", "FILE.py or exec:COMMAND"),
        ("nowhere/bot.py", "Cannot read the bot nowhere/bot.py"),
        ("exec:", "Give a command"),
        ("exec:no-such-program-here --fast", '"no-such-program-here" is not found'),
        ("exec:node 'bot.js", "unclosed quotation"),
    ],
)
def test_a_bot_that_cannot_start_is_refused_beforehand(spec, advice):
    with pytest.raises(Refusal, match=advice):
        check(spec)


def test_a_syntax_error_is_refused_with_its_line(tmp_path):
    with pytest.raises(Refusal, match="line 2"):
        check(python_bot(tmp_path, "x = 1\ndef choose(view) return 1"))


def test_a_file_that_vanishes_during_a_series_is_a_fault_like_any_other(tmp_path, start):
    answer = start(str(tmp_path / "gone.py")).ask(turn())
    assert answer.move == "resign"
    assert "Cannot read the bot" in str(answer.fault)


def test_a_python_bot_may_print_and_import_its_neighbours(tmp_path, start):
    python_bot(tmp_path, "FAVOURITE = 'ac'", "taste.py")
    source = "import taste\nprint('loading')\ndef choose(view):\n print(view.trump)\n return taste.FAVOURITE"
    answer = start(python_bot(tmp_path, source, "json.py")).ask(turn())
    assert (answer.move, answer.fault) == ("Ac", None)


def test_an_exception_is_reported_with_its_line_and_the_bot_plays_on(tmp_path, start):
    bot = start(python_bot(tmp_path, "def choose(view):\n return view.legal[1 // (view.id - 1)]"))
    answer = bot.ask(turn(id=1))
    assert answer.move == "2b"
    assert "ZeroDivisionError" in str(answer.fault) and "bot.py, line 2" in str(answer.fault)
    assert bot.ask(turn(id=2)).move == "7o"


@pytest.mark.parametrize(
    "source, cause",
    [
        ("def choose(view): pass", "It answered 'None', but the legal moves were Ac 7o 2b."),
        ("def choose(view):\n while True: pass", "no answer in 0.3 s"),
    ],
)
def test_a_broken_python_bot_gets_a_cheap_card_and_the_cause(tmp_path, start, source, cause):
    answer = start(python_bot(tmp_path, source)).ask(turn(time_left_ms=300 if "while" in source else None))
    assert answer.move == "2b"
    assert cause in str(answer.fault)


@pytest.mark.parametrize(
    "on_turn, cause",
    [
        ("answer('Kb')", "It answered 'Kb'"),
        ("answer(['Ac'])", "legal moves were"),
        ("answer('offer_draw')", "It answered 'offer_draw'"),
        ("print('thinking', flush=True)", "It wrote 'thinking'"),
        ("os.write(1, b'\\xff[' * 9**6)", "belongs on standard error"),
        ("sys.exit(3)", "exited with status 3"),
        ("1 / 0", "ZeroDivisionError"),
        ("os.close(1); time.sleep(99)", "closed its standard output"),
    ],
)
def test_a_broken_program_gets_a_cheap_card_and_the_cause(tmp_path, start, on_turn, cause):
    bot = start(exec_bot(tmp_path, f"exec({on_turn!r}) if turn['id'] == 2 else answer('Ac')"))
    assert bot.ask(turn(id=1)).move == "Ac"
    answer = bot.ask(turn(id=2))
    assert answer.move == "2b"
    assert cause in str(answer.fault)


@pytest.mark.parametrize(
    "kind, source, cause",
    [
        (python_bot, "import no_such_module", "No module named 'no_such_module' (bot.py, line 1)"),
        (python_bot, "def pick(view): pass", "has no function choose"),
        (exec_bot, "import no_such_module", "No module named 'no_such_module'"),
        (exec_bot, "print('hello', flush=True)", "It wrote 'hello'"),
    ],
)
def test_a_bot_that_never_ran_resigns_with_the_cause(tmp_path, start, kind, source, cause):
    answer = start(kind(tmp_path, source)).ask(turn())
    assert answer.move == "resign"
    assert cause in str(answer.fault)


def test_a_bot_that_cannot_load_is_not_started_for_every_match(tmp_path, start):
    log = tmp_path / "starts"
    bot = start(python_bot(tmp_path, f"open({str(log)!r}, 'a').write('x')\nimport no_such_module"))
    for _ in range(STRIKES + 3):
        assert bot.ask(turn()).move == "resign"
        bot.tell(ENDED, SEATED)
    assert log.read_text() == "x" * STRIKES


def test_a_file_that_hangs_as_it_loads_is_told_so(tmp_path, start):
    answer = start(python_bot(tmp_path, "while True: pass"), start_s=0.2).ask(turn(time_left_ms=100))
    assert (answer.move, answer.stalled, str(answer.fault)) == ("resign", True, "It did not load in 0.2 s.")


def test_start_up_is_not_thinking_time_where_the_clock_can_wait(tmp_path, start):
    slow = exec_bot(
        tmp_path, "turn['id'] == 2 and time.sleep(99); answer('Ac')", "'seated' in event and time.sleep(0.6)"
    )
    bot = start(slow, start_s=60, clock_waits=True)
    first, second = (bot.ask(turn(id=number, time_left_ms=100)) for number in (1, 2))
    assert (first.move, first.fault, first.thought_s) == ("Ac", None, None)
    assert (second.move, str(second.fault)) == ("2b", "It gave no answer in 0.1 s.")


def test_a_program_that_says_it_is_ready_is_on_the_clock(tmp_path, start):
    ready = exec_bot(tmp_path, "print(json.dumps({'ready': True}), flush=True); time.sleep(999)")
    answer = start(ready, start_s=999, clock_waits=True).ask(turn(time_left_ms=100))
    assert (answer.move, str(answer.fault)) == ("2b", "It gave no answer in 0.1 s.")


def test_at_a_real_table_a_slow_starter_misses_turns_but_is_left_to_start(tmp_path, start):
    gate = tmp_path / "gate"
    wait = f"exec('while not os.path.exists(gate): time.sleep(0.01)', globals() | dict(gate={str(gate)!r}))"
    bot = start(exec_bot(tmp_path, on_event=wait), start_s=999)
    for number in range(STRIKES + 1):
        missed = bot.ask(turn(id=number, time_left_ms=20))
        assert missed.move == "2b" and "may still be starting" in str(missed.fault)
    gate.touch()
    # Its late "Ac" names no turn, and must not be taken for this one's answer.
    answer = bot.ask(turn("Kb 4c 5c", id=9))
    assert (answer.move, answer.fault) == ("Kb", None)


def test_a_bot_that_never_flushes_is_told_so(tmp_path, start):
    bot = start(exec_bot(tmp_path, "print(json.dumps({'move': 'Ac'}))"), start_s=0.2, clock_waits=True)
    answer = bot.ask(turn(time_left_ms=100))
    assert answer.move == "resign"
    assert "flush" in str(answer.fault)


def test_a_bot_that_writes_a_megabyte_to_standard_error_each_turn_finishes(tmp_path, start):
    bot = start(exec_bot(tmp_path, "sys.stderr.write('x' * 2**20); answer('Ac')"))
    answers = [bot.ask(turn(id=number)) for number in range(20)]
    assert {answer.move for answer in answers} == {"Ac"}
    assert 0 < max(len("".join(answer.remarks)) for answer in answers) < 5000


def test_a_bot_that_reads_late_is_sent_more_than_a_pipe_holds_and_blocks_nobody(tmp_path, start):
    gate = tmp_path / "gate"
    wait = f"exec('while not os.path.exists(gate): time.sleep(0.01)', globals() | dict(gate={str(gate)!r}))"
    bot = start(exec_bot(tmp_path, "answer('Ac', say=str(len(events)))", wait))
    bot.tell(*[Event(played={"seat": 1, "card": "2b"})] * 5000)
    gate.touch()
    assert bot.ask(turn()).said == ["5002"]


def test_a_line_may_come_in_pieces(tmp_path, start):
    pieces = """os.write(1, b'{"move"'); time.sleep(0.05); os.write(1, b': "7o"}\\n')"""
    assert start(exec_bot(tmp_path, pieces)).ask(turn()).move == "7o"


def test_chat_blank_lines_and_late_moves_do_not_count_as_the_answer(tmp_path, start):
    lines = "print(); print(json.dumps({'say': 'hola'})); answer('7o', turn=6); answer(' aC', turn=7)"
    answer = start(exec_bot(tmp_path, lines)).ask(turn(id=7))
    assert (answer.move, answer.said, answer.fault) == ("Ac", ["hola"], None)


def test_a_restarted_bot_is_told_the_match_once_and_its_turn_once(tmp_path, start):
    log = tmp_path / "log.json"
    bot = start(
        exec_bot(
            tmp_path,
            f"turn['id'] == 2 and sys.exit(1); open({str(log)!r}, 'w').write(json.dumps(events)); answer('Ac')",
        )
    )
    moves = [bot.ask(turn(id=1)).move, bot.ask(turn(id=2)).move]
    bot.tell(Event(played={"seat": 0, "card": "2b"}))
    assert [*moves, bot.ask(turn(id=3)).move] == ["Ac", "2b", "Ac"]
    events = json.loads(log.read_text())
    assert [next(iter(event)) for event in events] == ["seated", "played", "turn"]
    assert events[1] == {"played": {"seat": 0, "card": "2b"}}


def test_a_bot_that_keeps_failing_sits_out_the_match_but_not_the_next(tmp_path, start):
    bot = start(exec_bot(tmp_path, "answer('Ac') if turn['id'] else sys.exit(1)"))
    assert [bot.ask(turn(id=number)).move for number in (1, *[0] * STRIKES, 1)] == ["Ac", *["2b"] * (STRIKES + 1)]
    bot.tell(ENDED, SEATED)
    assert bot.ask(turn()).move == "Ac"


def test_a_program_may_exit_after_each_match(tmp_path, start):
    bot = start(exec_bot(tmp_path, on_event="'match_ended' in event and sys.exit()"))
    for _ in range(3):
        answer = bot.ask(turn())
        assert (answer.move, answer.fault) == ("Ac", None)
        bot.tell(ENDED, SEATED)


def test_closing_ends_a_hung_bot_with_its_children_and_frees_the_asker(tmp_path, start):
    child = [sys.executable, "-c", "import time; time.sleep(99)", str(tmp_path)]
    bot = start(exec_bot(tmp_path, f"subprocess.Popen({child}); answer('Ac'); time.sleep(99)"))
    assert bot.ask(turn()).move == "Ac"
    running = processes_under(tmp_path)
    assert len(running) >= 2
    asker = threading.Thread(target=bot.ask, args=(turn(time_left_ms=600_000),))
    asker.start()
    bot.close()
    asker.join()


def test_a_program_signals_before_its_move_or_with_it(tmp_path, start):
    bot = start(exec_bot(tmp_path, "print(json.dumps(dict(signal='ACE'))); answer('Ac', signal='play low')"))
    answer = bot.ask(turn(signals_allowed=SIGNALS))
    assert (answer.move, answer.signals, answer.fault) == ("Ac", ["ace", "play_low"], None)
    answer = bot.ask(turn(id=2))
    assert (answer.move, answer.signals, answer.fault) == ("Ac", [], None)


@pytest.mark.parametrize(
    "given, sent",
    [("['ace', 'load']", ["ace", "load"]), ("'ace'", ["ace"]), ("None", []), ("['ace'] * 99", ["ace"] * 3)],
)
def test_a_file_signals_by_a_function_that_is_asked_only_when_it_may(tmp_path, start, given, sent):
    source = f"def choose(view): return 'Ac'\ndef signals(view): return {given} if view.signals_allowed else 1 / 0"
    bot = start(python_bot(tmp_path, source))
    assert bot.ask(turn(signals_allowed=SIGNALS)).signals == sent
    assert bot.ask(turn(id=2)).move == "Ac"


def test_a_word_that_is_no_signal_is_a_fault_that_names_the_signals(tmp_path, start):
    answer = start(exec_bot(tmp_path, "answer('Ac', signal='wink')")).ask(turn(signals_allowed=SIGNALS))
    assert (answer.move, answer.signals) == ("2b", [])
    assert '"wink" is not a signal' in str(answer.fault)
