from dataclasses import replace

from referee.dexterity.margin import measure
from tests.tables import DEVIL_AND_ROW, empty_table, lay
from vision.games.jump.resting import Resting
from vision.games.jump.setup import find_setup
from vision.table.scene import read_scene


def test_a_card_that_looks_bare_is_less_sure_among_sleeved_ones():
    canvas = empty_table()
    lay(canvas, DEVIL_AND_ROW)
    setup = find_setup(read_scene(canvas.picture))
    first, second = (replace(card, sleeved=0.005) for card in setup.row.creatures)

    def bound_mm(sleeved):
        others = [replace(setup.devil, sleeved=sleeved)] * 5
        return measure(Resting(canvas.picture, setup.lane, [first], second, others).layout).uncertainty_mm

    assert bound_mm(sleeved=1) > bound_mm(sleeved=0) + 0.4


def test_a_trace_of_a_sleeve_puts_its_whole_rim_inside_the_bound():
    canvas = empty_table()
    lay(canvas, DEVIL_AND_ROW)
    setup = find_setup(read_scene(canvas.picture))
    first, second = (replace(card, sleeved=0.0) for card in setup.row.creatures)

    def bound_mm(devil):
        return measure(Resting(canvas.picture, setup.lane, [first], devil, []).layout).uncertainty_mm

    assert bound_mm(second) < 1.5 and bound_mm(replace(second, sleeved=0.03)) > 2
