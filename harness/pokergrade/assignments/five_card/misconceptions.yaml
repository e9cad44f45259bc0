# The misconceptions of the five-card assignment alone. ../misconceptions.yaml explains the form.

rank_suit_swapped:
  title: Ranks and suits are mixed up
  message: >-
    Ranks and suits are mixed up: {method} compares suits where it should compare ranks.

pair_inside_trips:
  title: A full house's pair is found inside its three
  message: >-
    Your full house finds its pair inside its three of a kind. The pair must be of another rank.

shuffle_any_position:
  title: The shuffle swaps with any place, so is biased
  message: >-
    Your shuffle swaps each card with any place in the deck, which makes some orders more likely
    than others. Think about which places are still open at each step.

shuffle_never_stays:
  title: The shuffle never leaves a card in place
  message: >-
    Your shuffle never lets a card keep its place. In a fair one, staying is as likely as any
    move. Check the range that you choose from.

shuffle_fixed_card:
  title: The shuffle never moves one end card
  message: >-
    Your shuffle never moves the card at one end of the deck. Check where your loop and your
    random range start and stop.

shuffle_loses_cards:
  title: The shuffle overwrites cards
  message: >-
    Your shuffle overwrites cards, so some are lost and others doubled. A swap must keep one
    card safe while the other takes its place.

shuffle_seeds_in_loop:
  title: The shuffle seeds again for every swap
  message: >-
    Your shuffle seeds the random numbers from the clock inside its loop. One seed always gives
    the same first number, and the whole loop runs within one tick of the clock, so every swap
    gets that number. Seed once, when the program starts.
