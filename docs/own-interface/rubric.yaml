# A course whose classes differ from the built-in ones: Card(suit, rank), aces as 14, has_flush(),
# and no royal flush.
schema: 1
title: Poker, our way
assignment: five-card
starter: starter
binding: [binding.py, binding.cpp]

criteria:
  - {id: card, points: 5}
  - {id: deck, points: 5}
  - {id: shuffle, points: 5}
  - {id: straight_flush, points: 4}
  - {id: four_of_a_kind, points: 4}
  - {id: full_house, points: 4}
  - {id: flush, points: 4}
  - {id: straight, points: 4}
  - {id: three_of_a_kind, points: 4}
  - {id: two_pair, points: 4}
  - {id: one_pair, points: 4}
  - {id: program, points: 2}
  - {id: files, group: files, points: 1}
