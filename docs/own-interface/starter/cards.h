// The classes of the poker assignment. Hand this file in unchanged.
#pragma once

#include <string>
#include <vector>

class PlayingCard {
public:
    PlayingCard(char suit, int value);  // 'C', 'D', 'H' or 'S', and 2 to 14
    char suit() const;
    int value() const;
    std::string name() const;

private:
    char letter;
    int number;
};

class Pack {
public:
    Pack();
    void mix();
    PlayingCard draw();
    int left() const;

private:
    std::vector<PlayingCard> cards;
};

class Hand {
public:
    void take(PlayingCard card);
    bool hasStraightFlush() const;
    bool hasFourOfAKind() const;
    bool hasFullHouse() const;
    bool hasFlush() const;
    bool hasStraight() const;
    bool hasThreeOfAKind() const;
    bool hasTwoPair() const;
    bool hasOnePair() const;
    std::string name() const;

private:
    int groupsOf(int size) const;
    std::vector<PlayingCard> cards;
};
