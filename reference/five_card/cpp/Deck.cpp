// Author: The pokergrade authors
//
// A deck for five-card poker. It starts with all 52 cards, shuffles them and deals them one by one.
// The top of the deck is cards[dealt], and the cards before it are gone.

#include "Deck.h"

#include <cstdlib>
#include <stdexcept>
#include <utility>

const int DECK_SIZE = 52;
const int ACE = 1;
const int KING = 13;
const Card::Suit SUITS[] = {Card::CLUBS, Card::DIAMONDS, Card::HEARTS, Card::SPADES};

// Make a full deck, in order of suit and then rank.
Deck::Deck() : dealt(0) {
    int position = 0;
    for (Card::Suit suit : SUITS) {
        for (int rank = ACE; rank <= KING; rank++) {
            cards[position] = Card(rank, suit);
            position++;
        }
    }
}

// Put the remaining cards in a random order. Cards already dealt stay out of the deck.
// A program calls std::srand once, at its start, to get a different order on each run.
void Deck::shuffle() {
    for (int position = dealt; position < DECK_SIZE - 1; position++) {
        // Choosing only from here onwards makes every order equally likely (Fisher-Yates).
        int other = position + std::rand() % (DECK_SIZE - position);
        std::swap(cards[position], cards[other]);
    }
}

// Remove and return the top card. Throw std::out_of_range if the deck is empty.
Card Deck::dealCard() {
    if (isEmpty()) {
        throw std::out_of_range("The deck is empty, so there is no card to deal.");
    }
    Card top = cards[dealt];
    dealt++;
    return top;
}

// Return the number of cards left.
int Deck::size() const {
    return DECK_SIZE - dealt;
}

// Return true if every card has been dealt.
bool Deck::isEmpty() const {
    return size() == 0;
}
