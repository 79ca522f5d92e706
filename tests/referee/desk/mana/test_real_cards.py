"""Questions on well-known cards, with the answers that the rules give. The first permanent is the source."""

import pytest

from tests.referee.desk.boards import ask

OPEN, ILLEGAL = "open", "illegal"


def made(battlefield, **fields):
    got = ask("activate", battlefield, **fields)
    if got["legal"] is False:
        return ILLEGAL
    if got["mana"] is None:
        assert got["choices"] and got["open"]
        return OPEN
    return "".join(mana_type * amount for mana_type, amount in got["mana"].items())


@pytest.mark.parametrize(
    ("battlefield", "fields", "mana"),
    [
        ("Mana Crypt", {}, "CC"),
        ("Mana Vault; Mana Reflection", {}, "C" * 6),
        ("Gilded Lotus; Nyxbloom Ancient", {"choose": "U"}, "U" * 9),
        ("Lion's Eye Diamond (tapped); Mana Reflection", {"choose": "B"}, "BBB"),
        ("Mox Opal; Sol Ring", {"choose": "W"}, ILLEGAL),
        ("Mox Opal; Sol Ring; Seat of the Synod", {"choose": "W"}, "W"),
        ("Mox Amber; Grizzly Bears", {}, ""),
        ("Mox Amber; Jace Beleren; Grizzly Bears", {}, "U"),
        ("Chrome Mox", {}, OPEN),
        ("Chrome Mox (chosen B)", {}, "B"),
        ("Command Tower", {}, OPEN),
        ("Command Tower", {"choose": "G"}, OPEN),
        ("Arcane Signet", {"commander_colours": ["G"]}, "G"),
        ("Command Tower", {"commander_colours": []}, ""),
        ("Command Tower (tapped)", {"choose": "G"}, ILLEGAL),
        ("Everflowing Chalice (3 charge)", {}, "CCC"),
        ("Astral Cornucopia (2 charge)", {"choose": "R"}, "RR"),
        ("Gemstone Caverns", {}, "C"),
        ("Mystic Gate", {"ability": 1, "choose": ["U", "W"]}, "WU"),
        ("Mystic Gate; Mana Reflection", {"ability": 1, "choose": ["U", "U"]}, "UUUU"),
        ("Mystic Gate", {"ability": 1}, OPEN),
        ("Cascading Cataracts", {"ability": 1, "choose": list("WWUGG")}, "WWUGG"),
        ("Orcish Lumberjack", {"choose": list("RGR")}, "RRG"),
        ("Thriving Grove (chosen U)", {"choose": "U"}, "U"),
        ("Thriving Grove", {"choose": "G"}, "G"),
        ("Coldsteel Heart", {}, OPEN),
        ("Nykthos, Shrine to Nyx; Mana Reflection; Kitchen Finks", {"ability": 1, "choose": "G"}, "G" * 8),
        ("Karametra's Acolyte; Llanowar Elves; Elvish Mystic (theirs)", {}, "GG"),
        ("Three Tree City (chosen elf); Llanowar Elves; Mirror Entity", {"ability": 1, "choose": "R"}, "RR"),
        ("Three Tree City; Llanowar Elves", {"ability": 1, "choose": "R"}, OPEN),
        ("Elvish Archdruid; Llanowar Elves; Elvish Mystic (theirs)", {}, "GG"),
        ("Elvish Archdruid; Grizzly Bears; Maskwood Nexus", {}, "GG"),
        ("Marwyn, the Nurturer (2 +1/+1); Elvish Archdruid; Glorious Anthem", {}, "G" * 5),
        ("Viridian Joiner; Bonesplitter (on a); Elesh Norn, Grand Cenobite", {}, "G" * 5),
        ("Selvala, Heart of the Wilds; Hill Giant", {"choose": list("WUG")}, "WUG"),
        ("Selvala, Heart of the Wilds; Tarmogoyf", {"choose": "G"}, OPEN),
        ("Gyre Sage (2 +1/+1)", {}, "GG"),
        ("Incubation Druid (1 +1/+1); Island", {}, "UUU"),
        ("Fanatic of Rhonas", {"ability": 1}, ILLEGAL),
        ("Fanatic of Rhonas; Serra Angel", {"ability": 1}, "GGGG"),
        ("Ilysian Caryatid; Hill Giant (1 +1/+1)", {"choose": "B"}, "BB"),
        ("Overgrown Battlement; Wall of Omens; Hill Giant", {}, "GG"),
        ("Faeburrow Elder; Leyline of the Guildpact", {}, "WUBRG"),
        ("Joraga Treespeaker (1 level)", {"ability": 1}, "GG"),
        ("Llanowar Elves; Joraga Treespeaker (5 level)", {"ability": 1}, "GG"),
        ("Serra's Sanctum; Wild Growth (on a); Nylea, God of the Hunt", {}, "WWG"),
        ("Tolarian Academy; Treasure; Mycosynth Lattice; Forest", {}, "UUUU"),
        ("Gaea's Cradle; Nylea, God of the Hunt", {}, ""),
        ("Gaea's Cradle; Nylea, God of the Hunt; Mana Reflection; Kitchen Finks", {}, "GGGG"),
        (
            "Gaea's Cradle; Smuggler's Copter; Mutavault (not animated); Soldier; Soldier; Zombie; Spirit",
            {},
            "GGGG",
        ),
        ("Gaea's Cradle; Hill Giant; Nighthowler (on b)", {}, "G"),
        ("Cloudpost; Glimmerpost (theirs); Cloudpost", {}, "CCC"),
        ("Urza's Tower; Planar Nexus", {}, "CCC"),
        ("Urza's Tower; Urza's Mine; Urza's Power Plant (theirs)", {}, "C"),
        ("Urza's Mine; Urza's Tower; Urza's Power Plant; Damping Sphere", {}, "C"),
        ("Urza's Saga", {}, "C"),
        ("Cabal Stronghold; Swamp; Watery Grave; Snow-Covered Swamp", {"ability": 1}, "BB"),
        ("Crypt of Agadeem", {"ability": 1}, OPEN),
        ("Tainted Wood; Forest", {"ability": 1, "choose": "B"}, ILLEGAL),
        ("Blazemire Verge; Blood Crypt", {"ability": 1}, "R"),
        ("Itlimoc, Cradle of the Sun; Saproling", {"ability": 1}, "G"),
        ("Elvish Spirit Guide", {}, ILLEGAL),
        ("Chandra, Torch of Defiance; Mana Reflection", {"ability": 1}, "RR"),
        ("Basalt Monolith; Kinnan, Bonder Prodigy", {}, "CCCC"),
        ("Forest; Kinnan, Bonder Prodigy", {}, "G"),
        ("Treasure; Goldspan Dragon", {"ability": 1, "choose": "R"}, "RR"),
        ("Saproling; Jaheira, Friend of the Forest", {}, "G"),
        ("Hill Giant (1 +1/+1); Rishkar, Peema Renegade", {}, "G"),
        ("Hill Giant (new); Paradise Mantle (on a)", {"choose": "G"}, ILLEGAL),
        # Triggers and replacements
        ("Forest; Fertile Ground (on a)", {}, OPEN),
        ("Forest; Fertile Ground (on a)", {"choose": "U"}, "UG"),
        ("Adarkar Wastes; Fertile Ground (on a)", {"ability": 1, "choose": ["W", "R"]}, "WR"),
        ("Forest; Market Festival (on a)", {"choose": ["W", "U"]}, "WUG"),
        ("Forest; Utopia Sprawl (on a)", {}, OPEN),
        ("Forest; Overgrowth (on a); Mana Reflection", {}, "GGGG"),
        ("Forest; Elvish Guidance (on a); Llanowar Elves; Elvish Mystic (theirs)", {}, "GGG"),
        ("Forest; Caged Sun (chosen G); Gauntlet of Power (theirs, chosen G)", {}, "GGG"),
        ("Forest; Caged Sun (theirs, chosen G); Gauntlet of Power (chosen R)", {}, "G"),
        ("Forest; Extraplanar Lens (chosen Forest)", {}, "GG"),
        ("Forest; Extraplanar Lens", {}, OPEN),
        ("Stomping Ground; Vernal Bloom; Gauntlet of Might", {}, "RRG"),
        ("Island; Nissa, Who Shakes the World; Yavimaya, Cradle of Growth (theirs)", {}, "UG"),
        ("Forest; Vorinclex, Voice of Hunger (theirs)", {}, "G"),
        ("Forest; Virtue of Strength", {}, "GGG"),
        ("Forest; Naked Singularity", {}, "B"),
        ("Bayou; Virtue of Strength", {}, "B"),
        ("Dryad Arbor; Leyline of Abundance; Badgermole Cub", {}, "GGG"),
        ("Forest; Regal Behemoth", {"choose": "G"}, OPEN),
        ("Simic Growth Chamber; Mana Flare; Mirari's Wake", {"choose": ["U", "G"]}, "UUGG"),
        # Land types, and losing abilities
        ("Ancient Tomb; Blood Moon (theirs)", {}, "R"),
        ("Forest; Blood Moon", {}, "G"),
        ("Gaea's Cradle; Magus of the Moon; Chromatic Lantern", {"ability": 1, "choose": "W"}, "W"),
        ("Ancient Tomb; Magus of the Moon; Humility", {}, "R"),
        ("Forest; Spreading Seas (theirs, on a); Wild Growth (on a)", {}, "UG"),
        ("Sol Ring; Song of the Dryads (on a)", {}, "G"),
        ("Forest; Nyxbloom Ancient; Song of the Dryads (on b)", {}, "G"),
        ("Forest; Nyxbloom Ancient; Darksteel Mutation (on b)", {}, "G"),
        ("Forest; Nyxbloom Ancient; Dress Down (theirs)", {}, "G"),
        ("Birds of Paradise; Imprisoned in the Moon (on a)", {}, "C"),
        ("Hill Giant; Ashaya, Soul of the Wild", {}, "G"),
        ("Llanowar Elves; Ashaya, Soul of the Wild; Blood Moon", {}, "R"),
        ("Ancient Tomb; Blood Sun", {}, "CC"),
        ("Maze of Ith; Dryad of the Ilysian Grove", {"ability": 2}, "B"),
        ("Ancient Tomb; Blood Moon; Harbinger of the Seas", {}, OPEN),
        ("Multiversal Passage (chosen Island)", {}, "U"),
        ("Forest (new); Living Plane", {}, ILLEGAL),
        ("Saproling; Life and Limb", {}, "G"),
        # Haste, and what forbids activating
        ("Llanowar Elves (new); Concordant Crossroads (theirs)", {}, "G"),
        ("Llanowar Elves (new); Anger; Mountain", {}, ILLEGAL),
        ("Llanowar Elves (new); Tyvar, Jubilant Brawler", {}, "G"),
        ("Llanowar Elves (new, 1 haste)", {}, "G"),
        ("Llanowar Elves (new); Instill Energy (on a)", {}, ILLEGAL),
        ("Llanowar Elves (new); Urabrask the Hidden (theirs)", {}, ILLEGAL),
        ("Llanowar Elves (new); Rhythm of the Wild", {}, OPEN),
        ("Llanowar Elves; Cursed Totem", {}, ILLEGAL),
        ("Llanowar Elves; Linvala, Keeper of Silence", {}, "G"),
        ("Llanowar Elves; Linvala, Keeper of Silence (theirs)", {}, ILLEGAL),
        ("Llanowar Elves; Arrest (theirs, on a)", {}, ILLEGAL),
        ("Llanowar Elves; Faith's Fetters (theirs, on a)", {}, "G"),
        ("Seat of the Synod; Collector Ouphe", {}, ILLEGAL),
        ("Forest; Karn, the Great Creator (theirs); Mycosynth Lattice (theirs)", {}, ILLEGAL),
        ("Sol Ring; Damping Matrix; Pithing Needle", {}, "CC"),
        ("Prodigal Sorcerer; Pithing Needle (chosen Prodigal Sorcerer)", {}, ILLEGAL),
        ("Sol Ring; Phyrexian Revoker (chosen Mana Crypt)", {}, "CC"),
        ("Sol Ring; Phyrexian Revoker", {}, OPEN),
        ("Sol Ring; Grand Abolisher (theirs)", {"turn": "opponent"}, ILLEGAL),
        ("Forest; Grand Abolisher (theirs)", {}, "G"),
        ("Treasure; Yasharn, Implacable Earth", {"choose": "G"}, ILLEGAL),
    ],
)
def test_activating(battlefield, fields, mana):
    assert made(battlefield, **fields) == mana


@pytest.mark.parametrize(
    ("battlefield", "types"),
    [
        ("Reflecting Pool; Command Tower", None),
        ("Reflecting Pool; Command Tower; City of Brass", "WUBRG"),
        ("Reflecting Pool; Tainted Wood", "BGC"),
        ("Reflecting Pool; Nykthos, Shrine to Nyx; Llanowar Elves", "GC"),
        ("Reflecting Pool; Crumbling Vestige", "WUBRGC"),
        ("Reflecting Pool; Gemstone Caverns", "C"),
        ("Reflecting Pool; Cabal Coffers", ""),
        ("Reflecting Pool; Polluted Delta; Urborg, Tomb of Yawgmoth (theirs)", "B"),
        ("Reflecting Pool; Ancient Tomb; Blood Moon; Forest", "R"),
        ("Reflecting Pool; The World Tree; Forest", "G"),
        ("Exotic Orchard; Thriving Isle (theirs, chosen R)", "UR"),
        ("Fellwar Stone; Urborg, Tomb of Yawgmoth; Yavimaya, Cradle of Growth (theirs); Blood Moon", "R"),
        ("Fellwar Stone; Dryad Arbor (theirs); Humility", ""),
        ("Star Compass; Forest; Tundra", "G"),
        ("Plaza of Harmony; Azorius Guildgate; Forest", "WUC"),
        ("Sylvok Explorer; Maze of Ith (theirs); Prismatic Omen (theirs)", "WUBRG"),
        ("Lotus Cobra", "WUBRG"),
        ("Deathrite Shaman", "WUBRG"),
        ("Burning-Tree Emissary", "RG"),
        ("Smothering Tithe", ""),
        ("Awakening Zone", ""),
        ("Sol Ring; Null Rod", "C"),
        ("Gaea's Cradle; Devil K. Nevil; Octo Opus", "G"),
        ("Meteor Crater; Contortionist; Saproling", "UG"),
    ],
)
def test_what_could_be_produced(battlefield, types):
    got = ask("could-produce", battlefield)
    assert got["types"] == (None if types is None else list(types))
    assert bool(got["choices"]) == (types is None)


@pytest.mark.parametrize(
    ("battlefield", "triggered"),
    [
        ("Forest; Manabarbs (theirs); Burning Earth; Vorinclex, Voice of Hunger (theirs)", "bd"),
        ("City of Brass", ""),
        ("Forbidden Orchard", "a"),
        ("Forbidden Orchard; Blood Moon", ""),
    ],
)
def test_a_trigger_that_adds_no_mana_is_listed_too(battlefield, triggered):
    assert ask("activate", battlefield)["triggered"] == list(triggered)
