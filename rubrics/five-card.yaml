# Five-card poker: the classes Card, Deck and PokerHand.
# Change points and hints, or delete a criterion, then run `pokergrade rubric validate` on this file.
schema: 1
title: Five-card poker
assignment: five-card

# If the ace stands at only one end of a straight, say which. For no royal hand, delete its criterion.
# rules: {ace: high}

# To set a deadline, remove the `# ` from these lines.
# late:
#   deadline: 2026-03-04 23:59
#   time_zone: America/New_York
#   grace_minutes: 15
#   per_day: 10%
#   cap: 30%

criteria:
  - id: card
    title: Card
    points: 6
    hint: A card keeps its rank and its suit. Both matter when it is printed or compared.
  - id: deck
    title: Deck
    points: 6
    hint: Deal a whole new deck and count what comes out, suit by suit.
  - id: shuffle
    title: Shuffle
    points: 6
    hint: After a shuffle the same 52 cards are there, and any order is as likely as any other.
  - id: royal_flush
    title: Royal Flush
    points: 5
    hint: A royal flush is 10, J, Q, K and A, all of one suit.
  - id: straight_flush
    title: Straight Flush
    points: 5
    hint: A straight flush is a straight whose cards are all of one suit.
  - id: four_of_a_kind
    title: Four of a Kind
    points: 5
    hint: Four cards share a rank. The fifth may be higher or lower.
  - id: full_house
    title: Full House
    points: 6
    hint: Three cards share one rank and the other two share another.
  - id: flush
    title: Flush
    points: 6
    hint: All five cards are of one suit.
  - id: straight
    title: Straight
    points: 6
    hint: Five consecutive ranks, in any order. The ace is low or high, never in between.
  - id: three_of_a_kind
    title: Three of a Kind
    points: 5
    hint: Three cards share a rank, wherever they are in the hand.
  - id: two_pair
    title: Two Pair
    points: 6
    hint: Two cards share one rank and two more share another.
  - id: one_pair
    title: One Pair
    points: 6
    hint: Two cards share a rank, wherever they are in the hand.
  - id: program
    title: Program
    points: 7
    hint: Shuffle, deal two hands, and for each print the first category that matches and the cards.

  - id: own_tests
    title: Own tests
    group: tests
    points: 7
    hint: A good test would fail, or print something else, if the method that it tries were broken.

  - id: files
    title: Files
    group: files
    points: 3
    hint: >-
      Hand in every file that the assignment lists, under exactly its name, with any supplied headers
      unchanged.

  - id: author
    title: Author
    group: style
    points: 3
  - id: description
    title: Description
    group: style
    points: 2
    options: {informative: true}
  - id: function_comments
    title: Function comments
    group: style
    points: 4
    options: {informative: true}
  - id: names
    title: Names
    group: style
    points: 3
    options: {informative: true}
  - id: layout
    title: Layout
    group: style
    points: 3
    options: {longest_function: 60, pasted_statements: 12}

# To ask for exceptions on a bad rank, a sixth or repeated card, and a deal from an empty deck:
#  - id: invalid_input
#    points: 3

penalties:
  # Code with a slip, such as a missing bracket, is mended and graded, less these points.
  - id: slip
    points: 10

# Hands of your own are asked beside the built-in ones:
# hands:
#   - AS 2H 3D 4C 5S
