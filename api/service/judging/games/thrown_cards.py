"""How the camera looks at each card that is flipped or thrown."""

from referee.dexterity.thrown_cards import Flipped
from vision.games.dart import with_direction
from vision.games.flip.measuring import ThrownCard, with_permanents
from vision.games.mantis import with_way
from vision.games.orb import with_height_and_turn
from vision.games.trapeze import with_face
from vision.throws.causes import Cause

# Cards that come alike are measured alike, so that the players can say afterwards which it was.
DROPPED = ThrownCard(Cause.DROPPED, (with_permanents, with_height_and_turn, with_face))
THROWN = ThrownCard(Cause.TOSSED, (with_direction, with_way, with_face))

SEEN_AS = {
    Flipped.ORB: DROPPED,
    Flipped.STAR: DROPPED,
    Flipped.TRAPEZE: DROPPED,
    Flipped.PARATROOPERS: DROPPED,
    Flipped.DART: THROWN,
    Flipped.MANTIS: THROWN,
}
