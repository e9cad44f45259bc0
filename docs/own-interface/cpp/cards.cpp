#include "cards.h"

#include <algorithm>
#include <cstdlib>

PlayingCard::PlayingCard(char suit, int value) : letter(suit), number(value) {}
char PlayingCard::suit() const { return letter; }
int PlayingCard::value() const { return number; }
std::string PlayingCard::name() const { return std::to_string(number) + letter; }

Pack::Pack() {
    for (char suit : std::string("CDHS")) {
        for (int value = 2; value <= 14; value++) cards.emplace_back(suit, value);
    }
}

void Pack::mix() {
    for (int last = left() - 1; last > 0; last--) {
        std::swap(cards[last], cards[std::rand() % (last + 1)]);
    }
}

PlayingCard Pack::draw() {
    PlayingCard top = cards.back();
    cards.pop_back();
    return top;
}

int Pack::left() const { return cards.size(); }

void Hand::take(PlayingCard card) { cards.push_back(card); }

std::string Hand::name() const {
    std::string text;
    for (const PlayingCard& card : cards) text += card.name() + " ";
    return text;
}

int Hand::groupsOf(int size) const {
    int counts[15] = {};
    for (const PlayingCard& card : cards) counts[card.value()]++;
    return std::count(counts, counts + 15, size);
}

bool Hand::hasFlush() const {
    for (const PlayingCard& card : cards) {
        if (card.suit() != cards[0].suit()) return false;
    }
    return true;
}

bool Hand::hasStraight() const {
    std::vector<int> values;
    for (const PlayingCard& card : cards) values.push_back(card.value());
    std::sort(values.begin(), values.end());
    return groupsOf(1) == 5 && (values[4] - values[0] == 4 || (values[3] == 5 && values[4] == 14));
}

bool Hand::hasStraightFlush() const { return hasFlush() && hasStraight(); }
bool Hand::hasFourOfAKind() const { return groupsOf(4) == 1; }
bool Hand::hasFullHouse() const { return groupsOf(3) == 1 && groupsOf(2) == 1; }
bool Hand::hasThreeOfAKind() const { return groupsOf(3) == 1; }
bool Hand::hasTwoPair() const { return groupsOf(2) == 2; }
bool Hand::hasOnePair() const { return groupsOf(2) == 1; }
