from hypothesis import given
from hypothesis import strategies as st

from vision.games.jump.states import LONGEST_FLIGHT_S, QUIET_S, Signs, State, Task, Watch, step

READY = Watch(State.READY)


def tasks(watch, seconds, **signs):
    """The final state and (time, task) pairs, when every glance shows the same."""
    asked = []
    for tenth in range(1, round(10 * seconds) + 1):
        watch, task = step(watch, Signs(tenth / 10, **signs))
        asked += [(tenth / 10, task)] if task else []
    return watch.state, asked


def test_a_still_table_costs_nothing():
    assert tasks(READY, 60, devil_in_place=True) == (State.READY, [])
    assert tasks(Watch(), 60) == (State.LOOKING, [])


def test_a_busy_table_is_looked_at_less_and_less_often():
    _, asked = tasks(Watch(), 20, moving=True, changed=True)
    assert asked[0] == (0.1, Task.LOOK) and 10 < len(asked) < 20


def test_a_ready_table_is_looked_at_again_only_once_the_hands_are_still():
    assert tasks(READY, 5, moving=True, changed=True, devil_in_place=True)[1] == []
    assert tasks(READY, 0.1, changed=True, devil_in_place=True)[1] == [(0.1, Task.LOOK)]


def test_devil_leaving_opens_an_attempt_and_its_landing_is_measured():
    assert tasks(READY, 0.2, landed=True) == (State.SETTLING, [(0.1, Task.LAUNCH), (0.2, Task.MEASURE)])


def test_a_hand_passing_over_devil_is_no_attempt():
    assert tasks(Watch(State.IN_FLIGHT), 0.1, devil_in_place=True) == (State.READY, [(0.1, Task.DROP)])


def test_an_attempt_closes_soon_after_all_is_quiet():
    assert tasks(Watch(State.IN_FLIGHT), QUIET_S + 0.1)[1] == [(QUIET_S, Task.CLOSE)]


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=30, max_size=30))
def test_no_attempt_can_hang(glances):
    watch, closed = Watch(State.IN_FLIGHT), []
    for number, (moving, landed) in enumerate(glances, 1):
        watch, task = step(watch, Signs(number * LONGEST_FLIGHT_S / 30, moving, landed=landed))
        closed.append(task is Task.CLOSE)
    assert sum(closed) == 1
