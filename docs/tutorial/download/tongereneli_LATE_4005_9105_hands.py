# Author: Eli Tongeren
# Names a poker hand of three cards. A card is a number from 0 to 51.


def is_straight(low, middle, high):
    """Tell whether three sorted ranks form a run. The ace may be low or high."""
    ace_high = low == 0 and middle == 11 and high == 12
    return ace_high or (middle == low + 1 and high == middle + 1)


def name_hand(card1, card2, card3):
    """Return the name of the best hand that the cards make."""
    if len({card1, card2, card3}) < 3:
        return "Illegal Input"
    low, middle, high = sorted([card1 % 13, card2 % 13, card3 % 13])
    flush = card1 // 13 == card2 // 13 == card3 // 13
    if low == high:
        return "Three of a Kind"
    if middle in (low, high):
        return "One Pair"
    if flush and is_straight(low, middle, high):
        return "Straight Flush"
    if flush:
        return "Flush"
    if is_straight(low, middle, high):
        return "Straight"
    return "High Card"
