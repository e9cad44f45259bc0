# Three-card poker: one program that names a hand of three cards.
# Change points and hints, or delete a criterion, then run `pokergrade rubric validate` on this file.
schema: 1
title: Three-card poker
assignment: three-card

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
  - id: illegal_input
    title: Illegal Input
    points: 3
    hint: The input is illegal when any two of the three integers are equal, and only then.
  - id: three_of_a_kind
    title: Three of a Kind
    points: 2
    hint: All three cards share a rank. A card's rank is its remainder after dividing by 13.
  - id: one_pair
    title: One Pair
    points: 3
    hint: Exactly two cards share a rank, and they may be any two of the three.
  - id: royal_straight_flush
    title: Royal Straight Flush
    points: 2
    hint: A royal straight flush is Q, K and A, all of one suit.
  - id: straight_flush
    title: Straight Flush
    points: 3
    hint: A straight flush is a straight in one suit. Test for it before a flush or a straight.
  - id: flush
    title: Flush
    points: 2
    hint: All three cards are of one suit.
  - id: straight
    title: Straight
    points: 3
    hint: Three consecutive ranks, in any order. A-2-3 and Q-K-A count, and K-A-2 does not.
  - id: program
    title: Program
    points: 3
    hint: >-
      Get three cards, typed in or drawn at random, then print the hand and its result. Drawn cards
      run from 0 to 51, and differ from one launch to the next.

  - id: comments
    title: Comments
    group: style
    points: 2
    options: {informative: true}
  - id: names
    title: Names
    group: style
    points: 1
    options: {informative: true}
  - id: layout
    title: Layout
    group: style
    points: 1

penalties:
  - id: file_name
    points: 2
  # Code with a slip, such as a missing bracket, is mended and graded, less these points.
  - id: slip
    points: 2.5

# Hands of your own are asked beside the built-in ones:
# hands:
#   - QS KH AD
