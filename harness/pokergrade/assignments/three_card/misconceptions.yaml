# The misconceptions of the three-card assignment alone. ../misconceptions.yaml explains the form.

rank_suit_swapped:
  title: Ranks and suits are mixed up
  message: >-
    Ranks and suits are mixed up: your code compares suits where it should compare ranks. A
    card's rank is its remainder after dividing by 13, and its suit is the quotient. Some
    handouts mix the two up.

duplicates_missed:
  title: Only some cards are checked for duplicates
  message: >-
    You compare only some of the cards with each other. Three cards make three pairs, and any of
    them may be equal.

same_rank_is_duplicate:
  title: Equal ranks are taken for the same card
  message: >-
    You call cards of the same rank illegal. Only the very same card twice is illegal: equal
    ranks in different suits are a pair.

several_results:
  title: A missing `else` lets several results through
  message: >-
    One hand gets more than one result, because the tests go on after one has fitted. Look for an
    `if` that should be joined to the test before it, or a last answer that lacks its `else`.

draws_wrong_range:
  title: Cards are drawn from the wrong numbers
  message: >-
    Your cards are not drawn from exactly 0 to 51. Work out the lowest and the highest number that
    your draw can give: a remainder is always less than its divisor, and some functions include
    both ends of their range.

same_every_launch:
  title: The generator is never seeded, or always alike
  message: >-
    Your program deals the same hand every time it is launched. Random numbers follow from a seed,
    so the seed must differ from one launch to the next. In C++, set it once from the clock. Python
    does so itself, unless you give it a fixed seed.

seeded_for_each_card:
  title: The generator is seeded again for each card
  message: >-
    Your program seeds the generator again before each card. The same seed starts the same numbers,
    and the clock does not move on between two cards, so one card is dealt over and over. Seed once,
    when the program starts.

pair_ends_missed:
  title: The first and third cards are never compared
  message: >-
    Your test for a pair never compares the ranks of the first and the third card. Any two of the
    three cards may be the pair.

pair_not_compared:
  title: Only some cards are compared for a pair
  message: >-
    Your test for a pair never compares the two cards that match in this hand. Three cards make
    three pairs, and any of them may share a rank.
