"""Each kind of call as a player meets it: its words on the page, and the ways to bring one about."""

from tests.browser.gestures import chip, tap, tap_on

FLIP_BUTTON = "Flip: Chaos Orb, or another thrown card"


def pick_card(page, title):
    page.get_by_label("The card that is flipped").select_option(label=title)


class Kind:
    def enter(self, server, **fields):
        """A lost one, entered by hand."""
        return server.api.post(self.path, json=self.entry | fields).raise_for_status().json()


class Jump(Kind):
    name, path, title, thrower, dismissal = "jump", "/verdicts", "Jump", "Jumper", "Not an attempt"
    won, won_headline, settle_as_won, lost_headline = "cleared", "Cleared!", "It cleared", "Failed"
    close, doubtful, unnoticed = "too_close", "doubtful", "overlooked"

    def __init__(self):
        self.entry = {"outcome": "failed", "creatures": 2}

    def throw(self, server, cue="cleared"):
        return server.jump(cue)

    def doubt(self, server):
        return server.question(self.doubtful)

    def begin_entry(self, page):
        tap(page, "Enter a jump")
        page.get_by_label("Creatures in the row").fill("3")

    def call_now(self, page):
        tap(page, "Call it now")

    def pick_sender(self, page, player):
        """Returns the button that sends the video."""
        tap_on(page, chip(page, "Next up", player))
        return "Send a video"


class Flip(Kind):
    name, path, title, thrower, dismissal = "flip", "/flips", "Chaos Orb", "Flipper", "Not a flip"
    won, won_headline, settle_as_won, lost_headline = "hit", "Hit!", "It hit", "Missed"
    close, doubtful, unnoticed = "close_flip", "doubtful_flip", "flip"

    def __init__(self):
        self.entry = {"outcome": "missed"}

    def throw(self, server, cue="flip"):
        return server.flip(cue)

    def doubt(self, server):
        server.wait_for_state("ready")
        server.api.put("/flips/watch", json={}).raise_for_status()
        return server.question(self.doubtful)

    def begin_entry(self, page):
        tap(page, FLIP_BUTTON)
        tap(page, "Enter it by hand")

    def call_now(self, page):
        tap(page, FLIP_BUTTON)
        tap(page, "It was just made")

    def pick_sender(self, page, player):
        tap(page, FLIP_BUTTON)
        tap(page, player, page.locator("dialog"))
        return "Send its video"


JUMP, FLIP = Jump(), Flip()
