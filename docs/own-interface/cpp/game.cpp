#include <cstdlib>
#include <ctime>
#include <iostream>

#include "cards.h"

const char* category(const Hand& hand) {
    if (hand.hasStraightFlush()) return "straight flush";
    if (hand.hasFourOfAKind()) return "four of a kind";
    if (hand.hasFullHouse()) return "full house";
    if (hand.hasFlush()) return "flush";
    if (hand.hasStraight()) return "straight";
    if (hand.hasThreeOfAKind()) return "three of a kind";
    if (hand.hasTwoPair()) return "two pair";
    if (hand.hasOnePair()) return "one pair";
    return "high card";
}

int main() {
    std::srand(std::time(nullptr));
    Pack pack;
    pack.mix();
    Hand hands[2];
    for (int dealt = 0; dealt < 10; dealt++) hands[dealt % 2].take(pack.draw());
    for (const Hand& hand : hands) std::cout << category(hand) << ": " << hand.name() << "\n";
}
