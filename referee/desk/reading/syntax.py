"""The sentences of Oracle text that bear on the rulings: one construction to a rule, for Lark's LALR parser.

A sentence comes without reminder text or full stop, with its first word in lower case and with ~ for the
card itself. No terminal ends inside a word. Each rule's meaning is the method of its name.
"""

# ruff: noqa: E501 (Lark cannot break a terminal across lines)

SYNTAX = r"""
%ignore " "

// ---- Which permanents

?group: one | crowd
?one: itself | pronoun | attached
itself: "~"
pronoun: _IT
attached: _ATTACHED kind
crowd: [DETERMINER] kinds qualifier*
kinds: kind (LIST [ARTICLE] kind)*
kind: quality+

?quality: TYPE -> card_type
    | "cards that aren't on the battlefield, spells, and permanents" -> any_permanent
    | SUPERTYPE -> supertype
    | SUBTYPE -> subtype
    | COLOUR -> colour
    | NEGATION -> negation
    | STATE -> state
    | CLASS -> batch

?qualifier: _YOU_CONTROL -> yours
    | _OPPONENT_CONTROLS -> opponents
    | "on the battlefield" -> anyones
    | "with" some_counters _ON_IT -> with_counters
    | "with" NUMERIC number BOUND -> with_number
    | "with" KEYWORD -> with_keyword
    | WITH_UNTRACKED -> with_untracked
    | "enchanted player controls" -> of_cursed_player
    | "of the chosen type" -> of_chosen_type
    | "of the chosen color" -> of_chosen_colour
    | _CHOSEN_NAME -> with_chosen_name
    | _AND_CARDS_ELSEWHERE -> anyones
    | "named ~" -> with_own_name
    | "that entered this turn" -> newly_entered
    | _THAT_IS [ARTICLE] kinds -> that_is

some_counters: [number] [BOUND] [COUNTER_KIND] _COUNTERS
    | "no" [COUNTER_KIND] _COUNTERS -> no_such_counters

DETERMINER: /(each|all|any) other|another|other|each|all|any|an?/
ARTICLE: /an?|all(?= [A-Z])/
_IT: /it|they|he|she/
_ON_IT: /on (it|them|him|her)/
_ATTACHED.2: /(enchanted|equipped|fortified)(?! (creatures|permanents))/
LIST: /(, )?(and\/or|or|and)|,(?=( (an? )?[\w'-]+( [\w-]+)?,)+ (and|or))/
TYPE: /(artifact|battle|creature|enchantment|land|planeswalker|permanent|source|token)s?/
SUPERTYPE: /basic|legendary|snow/
SUBTYPE: /Urza's|[A-Z][a-z][\w-]*/
COLOUR: /white|blue|black|red|green/
NEGATION: /non-?[A-Za-z]+/
STATE: /(un)?tapped|colorless|(multi|mono)colored|enchanted|equipped|modified|attacking|blocking|commanders?/
WITH_UNTRACKED.3: /with(out)? (flying|vigilance|infect|trample|menace|deathtouch|first strike)(?= (you|your|get|have|can|on the)\b)/
CLASS: /outlaws?|historic/
NUMERIC: /power|toughness|mana value/
_YOU_CONTROL: /you (already )?control|your team controls|(?<=ommander creatures )you own/
_OPPONENT_CONTROLS: /your opponents control|an opponent controls|you don't control/
_AND_CARDS_ELSEWHERE.3: /and [a-z]+ (cards|spells) (in your library|you own that aren't on the battlefield|you control)/
_CHOSEN_NAME: /with the (chosen name|same name as the exiled card)/
_THAT_IS: /that's(?! still)|that are(?! still)/
_COUNTERS: /counters?/
COUNTER_KIND.2: /([+-]\d\/[+-]\d|(?!(an?|more|fewer|additional|of|many|no|with|has|have|each|X|one|two|three|four|five|six|seven|eight|nine|ten) )[a-z]+)(?= counters?\b)/

// ---- Numbers

number: NUMBER
    | "twice X" -> twice_x

?amount: "the number of" count
    | _ITS SIZE -> own_size
    | "the greatest" SIZE "among" crowd -> greatest_size
    | "X plus one" -> x_plus_one
    | "the total power of" crowd -> total_power
    | "the total toughness of" crowd -> total_toughness
    | _MOST_OF_A_TYPE -> most_of_a_type
    | _ITS_MANA_VALUE ["minus" number] -> its_mana_value
    | _UNPARSED -> unparsed_number
    | devotion
    | number "plus" amount -> amount_plus
    | "twice" amount -> amount_twice
    | UNSEEN -> unseen_number

?count: crowd -> count_of
    | [COUNTER_KIND] _COUNTERS ("on" | "among") group -> counters_on
    | _LAND_TYPES_AMONG crowd -> land_types_among
    | _COLOURS_AMONG crowd -> colours_among
    | _DEVOURED -> devoured
    | _DIFFERENT_POWERS crowd -> different_powers
    | "of its colors" -> its_colours
    | _OPPONENTS_HAD -> opponents_had
    | _UNPARSED -> unparsed_number
    | UNSEEN -> unseen_number

devotion: "your devotion to" COLOUR [LIST COLOUR]
    | "your devotion to that color" -> devotion_to_that_colour

?for_each: "for each" count
?where_x: ", where X is" amount

NUMBER: /\d{1,3}|X|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|twenty/
BOUND.3: /or (more|greater|fewer|less)/
SIZE: /power|toughness/
_ITS: /~'s|its|his|her/
_LAND_TYPES_AMONG: /basic land types? among/
_COLOURS_AMONG: /colors? among/
_MOST_OF_A_TYPE: "the greatest number of creatures you control that have a creature type in common"
_DIFFERENT_POWERS: /different powers? among/
_ITS_MANA_VALUE.2: "its mana value"
_OPPONENTS_HAD: /opponents? you have/
_UNPARSED: "?"  // stands in for a count that only the player can make
_DEVOURED: /creatures devoured this way/

// Whatever speaks of something that a battlefield does not show. The player is asked for it.
UNSEEN.3: /(?! |you control|the number of|the greatest (power|toughness) among creatures you|creatures devoured|~ entered this turn|(it's|it is) (not )?your turn|(~|this card) is in your graveyard)/ WORDS TOPIC WORDS
WORDS: /((?! and (has|have|gets?|is|are|can't|only if)\b| as long as | if )[^,."])*/
TOPIC: /\b(graveyards?|life|hand|library|exiled?|turns?|this way|sacrificed|spent|monarch|initiative|blessing|dungeon|poison|experience|party|speed|kicked|cast|monstrous|renowned|paired|attack(ed|ing)|results|unspent)\b/

// ---- Conditions

condition: either (_AND_IF either)*
?either: simple
    | simple _OR_IF either -> either_or

?simple: CONTROLS [quantity] crowd (_AND_A crowd)* -> controls
    | CONTROLS [quantity] crowd ALIKE -> controls_alike
    | OPPONENT_LEADS kinds "than you" -> opponent_leads
    | _HAS_COMMANDER -> has_commander
    | one _HAS some_counters _ON_IT -> has_counters
    | _THERE_ARE some_counters "on" one -> there_are_counters
    | one _IS [ARTICLE] kinds -> is_a
    | one _IS_NOT [ARTICLE] kinds -> is_not_a
    | "~ entered this turn" -> entered_this_turn
    | _ELSEWHERE -> elsewhere
    | "~ is on the battlefield" -> always
    | "creatures you control have total power" number BOUND -> total_power_is
    | "~'s power is" number BOUND -> power_is
    | devotion "is less than" number -> less_than
    | "X is" number BOUND -> x_is
    | "it's your turn" -> your_turn
    | "it's not your turn" -> not_your_turn
    | UNSEEN -> unseen_fact

quantity: PLAIN_NUMBER BOUND -> bounded
    | "no" -> none

?lead: _WHILE condition _comma
    | during _comma
    | during _comma _WHILE condition _comma -> condition
?tail: _WHILE condition
    | "unless" condition -> unless
    | during
?during: "during your turn" -> your_turn
    | "during turns other than yours" -> not_your_turn
_comma: "," | _THEN

PLAIN_NUMBER: /one|two|three|four|five|six|seven|eight|nine|ten/
CONTROLS: /you control|you don't control|an opponent controls|no opponent controls|your opponents control/
ALIKE.3: /with (the same name(?! as)|different powers)/
OPPONENT_LEADS.2: /an opponent controls (at least (two|three|four) )?more/
_HAS_COMMANDER.2: "you control your commander"
_WHILE: /as long as|if/
_AND_IF.2: /and( only if| if)?(?= (you|~|there|an opponent))/
_OR_IF.2: /or( if)?(?= (you|~|there|an opponent))/
_AND_A.2: /and(?= an? )/
_THERE_ARE: /there (are|is)/
_ELSEWHERE: /(~|this card) is in your graveyard|~ isn't on the battlefield/
_IS: /is|are|'s|'re|becomes?/
_IS_NOT: /isn't|aren't|(is|are|'s) (not|no longer)/

// ---- When an ability may be activated

restriction: "activate" limit (_AND_ONLY limit)*
    | "you can't activate this ability" _DURING -> always
?limit: "only if" condition
    | TIMING -> always
TIMING: /(only|no more than) (as an?|during|once|twice|before|after|three times)((?! and only | if )[^.])*/
_DURING: /during [a-z ]+/
_AND_ONLY.3: /(, )?and(?= only )|,(?= only )/

// ---- Adding mana

adding: [colour_choice] [opening] [_ADDER] _ADD [_ADDITIONAL] mana [where_x] [INSTEAD] [_ASIDE]
    | "double the amount of each type of unspent mana you have" -> doubling
?opening: lead
    | for_each _comma

colour_choice: "choose a color." -> any_colour
    | "choose a color of" crowd "." -> colour_of
    | "choose a color of" UNSEEN "." -> unseen_colour

?mana: symbols
    | symbols for_each -> mana_for_each
    | number symbols -> so_many
    | number symbols "or" number symbols -> so_many_of_either
    | number "mana" source -> mana_of
    | number "mana" source for_each -> mana_of_for_each
    | "an amount of" symbols "equal to" amount -> mana_equal_to
    | "an amount of mana" source "equal to" amount -> mana_equal_to
    | symbols "or one mana of the chosen color" -> or_chosen_colour
    | symbols _THEN_MORE symbols for_each -> one_and_more
    | "that much" symbols -> that_much
    | "that much mana" source -> that_much

symbols: SYMBOLS (_OR_SYMBOLS SYMBOLS)*

?source: _ANY_COLOUR -> any_colour
    | "in any combination of colors" -> any_combination
    | "in any combination of" symbols -> combination_of
    | "of different colors" -> different_colours
    | "of the chosen color" -> chosen_colour
    | _THAT_COLOUR -> that_colour
    | "of any color in your commander's color identity" -> commander_colour
    | "of any color among" crowd -> colour_of
    | "of any color among" UNSEEN -> unseen_colour
    | _EXILED_COLOURS -> unseen_colour
    | "of any of ~'s colors" -> own_colour
    | _ANY_COLOUR_THAT crowd "could produce" -> colour_producible
    | _ANY_TYPE_THAT crowd "could produce" -> type_producible
    | _TYPE_MADE -> type_made

SYMBOLS: /(\{[WUBRGC]\})+/
INSTEAD: "instead"
_ADD: /(instead )?adds?/
_ADDER: /you( may)?|that player|its controller|each player|target player|a player of your choice|draw a card, then/
_ADDITIONAL.2: /an additional(?! amount)/
_OR_SYMBOLS.2: /((, )?(and\/)?or|,)(?= \{)/
_THEN_MORE: /, (then add|plus) an additional/
_ANY_COLOUR: /of any (one )?color( they choose)?(?! (that|among|in your))/
_ANY_COLOUR_THAT: /of any color that(?= an? )/
_ANY_TYPE_THAT: /of any type that(?= an? )/
_THAT_COLOUR: /of that (color|type)/
_EXILED_COLOURS: /of (any of the exiled card('s|s')|either of the circled) colors/
_TYPE_MADE.2: /of any type that [a-z ]+ produced/
_ASIDE.3: /(, )?and (?=you |draw |~ deals |lose |put )((?!\badd|where X| if )[^.])*/

// ---- Tapping for mana

?tapping: TAPPER group "for" made -> player_taps
    | group "is tapped for" made -> is_tapped
    | crowd "'s ability causes you to add one or more" made -> ability_makes

?made: "mana" -> any_mana
    | "mana of the chosen color" -> mana_of_chosen_colour
    | SYMBOLS -> mana_of_type
    | number BOUND "mana" -> so_much_mana

tap_trigger: "whenever" tapping [_PROVIDED condition] ("," | _THEN) REST

tap_replacement: "if" tapping ", it produces" produced
    | "if tapped for mana," lands_produce (_NEXT_LANDS lands_produce)* "instead of any other type" -> by_land_type
    | crowd _PRODUCE_CHOSEN -> in_chosen_colour
lands_produce: kind "produce" SYMBOLS
?produced: FACTOR "as much of that mana instead" -> multiplied
    | SYMBOLS "instead of any other type and amount" -> exactly
    | SYMBOLS "instead of any other type" -> of_type
    | "colorless mana instead of any other type" -> colourless
    | "mana of a color of your choice instead of any other type" -> in_any_colour
    | "one mana of a color of your choice instead of any other type and amount" -> one_of_any_colour

_PRODUCE_CHOSEN.3: "tapped for mana produce mana of the chosen color instead of any other color"
TAPPER: /you tap|a player taps|an opponent taps/
FACTOR: /twice|three times/
_NEXT_LANDS: /,( and)?/
REST: /.+/
_PROVIDED.4: /while|, if/

// ---- Counters

counter_replacement: "if one or more" counter_kind "would be put on" group _comma recount -> put_on
    | "if" PUTTER "would put one or more" counter_kind "on" group [_OR_PLAYER] _comma recount -> putter_puts
counter_kind: [COUNTER_KIND] _COUNTERS
?recount: [_PUTS] "that many plus" number _OF_THOSE -> more_counters
    | [_PUTS] FACTOR "that many" _OF_THOSE -> multiplied_counters
    | [_PUTS] "half that many" _OF_THOSE ", rounded down" -> halved_counters
    | "that many" counter_kind "minus" number _OF_THOSE -> fewer_counters

PUTTER: /you|an opponent|an effect/
_OR_PLAYER.2: /or (player|on yourself)/
_PUTS: /(it |they )?puts?/
_OF_THOSE.3: /((\+1\/\+1|of each of those kinds of|of those) counters )?(are put )?on (it|that [a-z]+( or player)?) instead/

// ---- Devour

devour: "devour" [kind] number [where_x]
    | _AS_ENTERS_SACRIFICE kinds "." [_IF_YOU_DO] one _ENTERS_WITH [FACTOR] _THAT_MANY -> spelled_devour

_AS_ENTERS_SACRIFICE: /as ~ enters, (you may )?sacrifice any number of/
_IF_YOU_DO: "If you do,"
_THAT_MANY: /that many \+1\/\+1 counters on it/

// ---- Static abilities

static: [lead] statement [tail]

?statement: group predicate (_THEN [_IT] predicate)* -> predicated
    | "activated abilities of" group ban -> banned
    | attached "'s activated abilities" ban -> banned
    | _THEIR_ABILITIES ban -> its_abilities_banned
    | PLAYERS _CANT_ACTIVATE kinds -> players_banned
    | PLAYERS "can't activate" ["planeswalkers'"] "loyalty abilities" -> loyalty_banned
    | PLAYERS "can" ["cast spells and"] "activate abilities" "only during their own turns" -> only_in_own_turn
    | PLAYERS "can't pay life or sacrifice" kinds "to" ["cast spells or"] "activate abilities" -> outlays_banned
    | "you may activate abilities of" crowd "as though those creatures had haste" -> hasty_abilities
    | "counters can't be put on" crowd -> no_counters_on
    | "you control" attached -> controlled
    | _ITS "power and toughness are each equal to" amount -> size_equals
    | _ITS SIZE "is equal to" amount -> one_size_equals

?predicate: _GETS SIGNED "/" SIGNED [for_each] [where_x] -> gets
    | _HAS features
    | _LOSES _ALL_ABILITIES -> loses_abilities
    | _LOSES "all abilities except mana abilities" -> keeps_mana_abilities
    | _LOSES "all land types and abilities" -> loses_land_types
    | _LOSES _OTHER_TYPES -> idle
    | _LOSES _IDLE_KEYWORD -> idle
    | _IS [ALSO] [ARTICLE] [BODY] kinds [_WITH features] [KEEPING] [_NAMED] -> becomes
    | _IS EVERY [KEEPING] -> is_every
    | _IS CHOSEN [KEEPING] -> is_chosen
    | _IS_NOT [ARTICLE] kind -> is_not
    | _THEIR_ABILITIES ban
    | "can't be sacrificed" -> unsacrificeable
    | "can't become untapped" -> cannot_untap
    | "can't have" counter_kind "put" _ON_IT -> no_counters
    | _ENTERS_WITH entering_counters
    | _ENTERS_WITH entering_counters _AND_WITH features -> counters_and_more
    | _IDLE_PREDICATE -> idle

features: feature (_AND feature)*
?feature: KEYWORD -> keyword
    | "changeling" -> changeling
    | QUOTE -> quoted
    | "base power and toughness" BODY -> base_size
    | _SIZE_IS_MANA_VALUE -> size_is_mana_value
    | ACTIVATED_KEYWORD -> activated_keyword
    | _IDLE_KEYWORD -> idle

ban: [WITH_TAP] "can't be activated" [UNLESS_MANA]

?entering_counters: [_ADDITIONAL] [number] ["additional"] COUNTER_KIND _COUNTERS _ON_IT [for_each] [where_x] -> so_many_counters
    | _A_NUMBER_OF COUNTER_KIND _COUNTERS _ON_IT "equal to" amount [_AND_AS] -> counters_equal_to

_THEN.3: /((, )?and|,)(?= (it |they |he |she )?(gets?|has|have|gains?|is|are|isn't|becomes?|loses?|can't|can|doesn't|don't|attacks?|must|enters?|assigns?|its activated|their activated)\b)/
_AND: /(, )?and|,/
_GETS: /(also |each )?gets?( an additional)?/
_HAS: /has|have|gains?/
_LOSES: /loses?/
_WITH.2: /with(?= (base )?power and| \"| (flying|haste|defender|trample|reach|vigilance|first strike|deathtouch|indestructible|crew|equip))/
_ALL_ABILITIES: /all (other )?(card types and )?abilities(, card types, and creature types)?(?! except)/
_OTHER_TYPES: /all other card types(?! and)/
_NAMED: /named( [A-Z]\w+)+/
_THEIR_ABILITIES: /(its|their) activated abilities/
_ENTERS_WITH: /enters?( the battlefield)?( tapped)?( and)? with/
_AND_WITH.3: "and with"
_AND_AS.3: /and as an? [A-Z]\w+ in addition to its other types/
_A_NUMBER_OF.3: /a number of( additional)?/
_CANT_ACTIVATE: /can't (cast spells or )?activate abilities of/
_SIZE_IS_MANA_VALUE: /(base )?power and (base )?toughness each equal to its mana value/
ALSO: "also"
BODY: /\d+\/\d+/
SIGNED: /[+-](\d+|X)/
EVERY: /(every|all) (creature|basic land|nonbasic land|land) types?|all colors/
CHOSEN: /the chosen (color|type|creature type)/
KEEPING: /in addition to (its|their|his|her) other (colors and )?(creature |land )?(types|colors)|that('s| are) still (a land|lands|a planeswalker)/
PLAYERS: /players|your opponents/
WITH_TAP: "with {T} in their costs"
UNLESS_MANA.2: "unless they're mana abilities"
KEYWORD: /haste|defender|riot/
QUOTE: /"[^"]*"/
ACTIVATED_KEYWORD: /(equip|crew|outlast|saddle) (\d+|(\{[^}]+\})+)/
_IDLE_KEYWORD: /flying|(first|double) strike|deathtouch|lifelink|menace|reach|trample|vigilance|indestructible|shroud|hexproof( from [a-z]+)?|fear|intimidate|infect|wither|prowess|flanking|shadow|skulk|banding|horsemanship|exalted|myriad|melee|mentor|training|undying|persist|decayed|dethrone|(nonbasic )?[a-z]+walk|(ward|toxic|afflict|annihilator|bushido|rampage|afterlife) (\d+|(\{[^}]+\})+)|protection from (all |each )?[A-Za-z]+( and from [A-Za-z]+)*/
_IDLE_PREDICATE.2: /(can't (attack|block|be blocked|be the target|be enchanted|be equipped)|can (attack|block)|(doesn't|don't) untap|attacks? each|must be blocked|assigns? combat|is goaded)((?!,? and (it|its|their|has|have|gets?|is|are|loses?|can't)\b|, (has|gets|is|loses)\b| as long as | if (?!able)|activat|sacrificed|counters put)[^."])*/
"""
