// The asserts of hand_suite.py, in C++. It includes little, as every student pays for compiling it.
//
// hand_suite card | deck | hands (CATEGORY CARD CARD CARD CARD CARD)...

#include <cassert>
#include <cstdlib>
#include <cstring>

#include "Card.h"
#include "Deck.h"
#include "PokerHand.h"

static const Card::Suit SUITS[] = {Card::CLUBS, Card::DIAMONDS, Card::HEARTS, Card::SPADES};

static void checkCard() {
    Card king(13, Card::DIAMONDS);
    assert(king.getRank() == 13 && king.getSuit() == Card::DIAMONDS);
    assert(king == Card(13, Card::DIAMONDS));
    Card others[] = {Card(13, Card::SPADES), Card(1, Card::DIAMONDS)};
    for (Card& other : others) {
        assert(!(king == other));
        assert(king.toString() != other.toString());
    }
    Card();
}

// Deal 52 different cards, and note their order.
static void dealAll(Deck& deck, int* order) {
    bool seen[52] = {};
    assert(deck.size() == 52 && !deck.isEmpty());
    for (int place = 0; place < 52; place++) {
        Card card = deck.dealCard();
        assert(place > 0 || deck.size() == 51);
        int suit = 0;
        while (suit < 4 && SUITS[suit] != card.getSuit()) suit++;
        assert(suit < 4 && card.getRank() >= 1 && card.getRank() <= 13);
        order[place] = card.getRank() - 1 + 13 * suit;
        assert(!seen[order[place]]);
        seen[order[place]] = true;
    }
    assert(deck.size() == 0 && deck.isEmpty());
}

static void checkDeck() {
    int freshOrder[52], shuffledOrder[52];
    Deck shuffled;
    shuffled.shuffle();
    Deck fresh;
    dealAll(fresh, freshOrder);
    dealAll(shuffled, shuffledOrder);
    assert(std::memcmp(freshOrder, shuffledOrder, sizeof freshOrder) != 0);
}

static bool ask(PokerHand& hand, int question) {
    switch (question) {
        case 0: return hand.isRoyalFlush();
        case 1: return hand.isStraightFlush();
        case 2: return hand.isFourOfAKind();
        case 3: return hand.isFullHouse();
        case 4: return hand.isFlush();
        case 5: return hand.isStraight();
        case 6: return hand.isThreeOfAKind();
        case 7: return hand.isTwoPair();
        default: return hand.isOnePair();
    }
}

static void checkHand(char** numbers) {
    int category = std::atoi(numbers[0]);
    PokerHand hand;
    for (int place = 1; place <= 5; place++) {
        int card = std::atoi(numbers[place]);
        hand.addCard(Card(card % 13 + 1, SUITS[card / 13]));
    }
    assert(!hand.toString().empty());
    for (int question = 0; question <= category && question < 9; question++) {
        assert(ask(hand, question) == (question == category));
    }
}

int main(int count, char** words) {
    if (std::strcmp(words[1], "card") == 0) checkCard();
    if (std::strcmp(words[1], "deck") == 0) checkDeck();
    for (int at = 2; at < count; at += 6) checkHand(words + at);
}
