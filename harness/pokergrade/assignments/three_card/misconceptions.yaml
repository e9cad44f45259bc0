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
