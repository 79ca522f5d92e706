"""A Contortionist at a table with the scripted judge."""

from tests.serving import wait_for

UNCOUNTED = (0.5, 0.1)  # where the scripted fold counter cannot tell


class Token:
    def __init__(self, server, owner="Red"):
        self._server = server
        self.id = server.api.post("/contortionists", json={"owner": owner}).json()["id"]
        self.path = f"/contortionists/{self.id}"

    @property
    def now(self):
        return next(item for item in self._server.get("/contortionists")["items"] if item["id"] == self.id)

    @property
    def sighting(self):
        return self._server.table.live.watch.judge.tokens.sightings.get(self.id)

    def follow(self, at=UNCOUNTED):
        return self._server.api.put(f"{self.path}/following", json={"at": at})

    def fold_on_the_table(self):
        """Returns its record, once the players are being asked."""
        self.sighting.folds = folds = self.sighting.folds + 1
        return wait_for(lambda: (now := self.now)["camera_folds"] == folds and now, "the question")

    def show(self, state):
        self.sighting.state = state
        wait_for(lambda: self.now["following"] == state, state)
