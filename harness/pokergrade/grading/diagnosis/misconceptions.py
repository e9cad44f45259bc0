"""What is said about each misconception: the idea, and where to look, but not the code."""

# `{method}` is the student's name for the method at the root of it.
MESSAGES = {
    "ace_not_low": "Your straights don't let the ace be low. An ace can begin a straight, "
    "before the "
    "2, as well as end one.",
    "ace_not_high": "Your straights don't let the ace be high. It has the lowest number, "
    "but it can "
    "also follow the king.",
    "never_true": "{method} never finds {category}. Work through this hand on paper, and look for "
    "the test that can never be true.",
    "always_true": "{method} claims {category} for every hand that reaches it. Look for a "
    "test that "
    "is always true, or a method that is named but not called.",
    "assumes_sorted": "Your answer depends on the order of the cards. {method} is right when they "
    "come in order of rank, but a hand can be dealt in any order.",
    "straight_wraps": "Your straights run through the ace. It may be the lowest card or the "
    "highest, "
    "but never stand between the king and the 2.",
    "straight_by_span": "You recognise a straight by the gap between its lowest and highest "
    "card. A "
    "hand that repeats a rank can have the same gap.",
    "flush_skips_card": "Your flush test leaves a card out, so a hand passes although that "
    "card is of "
    "another suit. Check where your comparisons start and stop.",
    "royal_ignores_suit": (
        "You call a hand royal by its ranks alone. Its cards must also be of one suit."
    ),
    "royal_any_straight_flush": "You call other straight flushes royal. Only the very highest "
    "is: the "
    "one that ends with the king and then the ace.",
    "group_position": "{method} finds matching ranks in only some places of the sorted hand. The "
    "other cards may be lower than the matching ones, higher, or some of each.",
    "pair_inside_trips": "Your full house finds its pair inside its three of a kind. The pair "
    "must be "
    "of another rank.",
    "rank_suit_swapped": "Ranks and suits are mixed up: {method} compares suits where it should "
    "compare ranks.",
    "duplicates_missed": "You compare only some of the cards with each other. Three cards "
    "make three "
    "pairs, and any of them may be equal.",
    "same_rank_is_duplicate": "You call cards of the same rank illegal. Only the very same "
    "card twice "
    "is illegal: equal ranks in different suits are a pair.",
    "check_order": "A weaker result is tested first. This hand fits more than one result, and the "
    "first test that fits wins, so the rarer one must come earlier.",
    "shared_state": "Something is shared that should start afresh. One hand, deck or call "
    "leaves cards "
    "or counts behind for the next. Look for a list or counter that is made only once.",
    "shuffle_any_position": "Your shuffle swaps each card with any place in the deck, which makes "
    "some orders "
    "more likely than others. Think about which places are still open at each step.",
    "shuffle_never_stays": "Your shuffle never lets a card keep its place. In a fair one, "
    "staying is as "
    "likely as any move. Check the range that you choose from.",
    "shuffle_fixed_card": "Your shuffle never moves the card at one end of the deck. Check "
    "where your "
    "loop and your random range start and stop.",
    "shuffle_loses_cards": "Your shuffle overwrites cards, so some are lost and others "
    "doubled. A swap "
    "must keep one card safe while the other takes its place.",
}
SWAPPED_IN_THREE_CARDS = (
    " A card's rank is its remainder after dividing by 13, and its suit is the quotient. Some "
    "handouts mix the two up."
)
