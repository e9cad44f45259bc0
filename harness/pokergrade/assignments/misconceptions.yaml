# What is said about each misconception: the idea, and where to look, but not the code.
# An assignment's folder has a file of this name too, for those that are its own.
#
# `title` heads the misconception in the class report. `message` is for the student. In it,
# {method} is the student's method at the root of it, or "Your code", and {category} is a phrase
# such as "a full house". A message must be true under all the rules that it can be given under.

ace_not_low:
  title: The ace cannot be low in a straight
  message: >-
    Your straights don't let the ace be low. An ace can begin a straight, before the 2.

ace_not_high:
  title: The ace cannot be high in a straight
  message: >-
    Your straights don't let the ace be high. It has the lowest number, but in a straight it
    can follow the king.

ace_taken_low:
  title: A high ace is also counted as low
  message: >-
    Your straights let the ace be low. In this course it is high only: it follows the king, and
    never comes before the 2.

ace_taken_high:
  title: A low ace is also counted as high
  message: >-
    Your code lets the ace be high. In this course it is low only: it comes before the 2, and
    never follows the king.

royal_left_out:
  title: The highest straight flush is left out
  message: >-
    You miss the straight flush that ends with the king and then the ace. This course has no
    separate royal hand, so it is a straight flush like any other.

never_true:
  title: A test that can never be true
  message: >-
    {method} never finds {category}. If you have written a test for it, work through this hand on
    paper, and look for the part that can never be true.

always_true:
  title: A test that is always true
  message: >-
    {method} claims {category} for every hand that reaches it. Look for a test that is always
    true, or a method that is named but not called.

ends_without_return:
  title: A test can end without a `return`
  message: >-
    Your test for {category} can reach the end of its function without a `return`, and then gives
    no answer of its own. Follow this hand through it. Every path must return a yes or a no.

assumes_sorted:
  title: The cards are assumed to be in order
  message: >-
    Your answer depends on the order of the cards. {method} is right when they come in order of
    rank, but a hand can be dealt in any order.

straight_wraps:
  title: Straights wrap round the ace
  message: >-
    Your straights run through the ace. It can never stand between the king and the 2.

straight_by_span:
  title: A straight is judged by its ends alone
  message: >-
    You recognise a straight by the gap between its lowest and highest card. A hand that repeats
    a rank can have the same gap.

flush_skips_card:
  title: The flush test leaves a card out
  message: >-
    Your flush test leaves a card out, so a hand passes although that card is of another suit.
    Check where your comparisons start and stop.

royal_ignores_suit:
  title: A royal flush is judged by ranks alone
  message: >-
    You call a hand royal by its ranks alone. Its cards must also be of one suit.

royal_any_straight_flush:
  title: Other straight flushes are called royal
  message: >-
    You call other straight flushes royal. Only the very highest is: the one that ends with the
    king and then the ace.

royal_wrong_ranks:
  title: The wrong ranks are called royal
  message: >-
    Your test for a royal hand looks for the wrong ranks, so it takes a lower straight flush and
    misses the real one. A royal hand ends with the king and then the ace. Check which number each
    rank has.

group_position:
  title: Matching ranks are sought in only some places
  message: >-
    {method} finds matching ranks in only some places of the sorted hand. The other cards may be
    lower than the matching ones, higher, or some of each.

check_order:
  title: A weaker hand is tested before a stronger
  message: >-
    A weaker result is tested first. This hand fits more than one result, and the first test
    that fits wins, so the rarer one must come earlier.

shared_state:
  title: State is shared between hands, decks or calls
  message: >-
    Something is shared that should start afresh. One hand, deck or call leaves cards or counts
    behind for the next. Look for a list or counter that is made only once.
