// Author: The pokergrade authors
//
// Name a poker hand of three cards, which are either typed in or drawn at random.
//
// A card is a whole number from 0 to 51. Its rank is card % 13, from 0 (ace) to 12 (king), and its
// suit is card / 13. Anything else is illegal input, and so is the same card twice.

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <sstream>
#include <string>

const int DECK_SIZE = 52;
const int HAND_SIZE = 3;
const int ACE = 0;
const int QUEEN = 11;
const int KING = 12;
const std::string RANK_NAMES[] = {
    "Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King"
};
const std::string SUIT_NAMES[] = {"Clubs", "Diamonds", "Hearts", "Spades"};

// Return the card's rank, from 0 (ace) to 12 (king).
int rankOf(int card) {
    return card % 13;
}

// Return the card's suit, from 0 to 3.
int suitOf(int card) {
    return card / 13;
}

// Return true if the number stands for a card.
bool isCard(int number) {
    return number >= 0 && number < DECK_SIZE;
}

// Return the card's name, such as "King of Diamonds".
std::string cardName(int card) {
    if (!isCard(card)) {
        return std::to_string(card) + " (not a card)";
    }
    return RANK_NAMES[rankOf(card)] + " of " + SUIT_NAMES[suitOf(card)];
}

// Return the name of the first result that the three cards match.
std::string classify(int card1, int card2, int card3) {
    if (!isCard(card1) || !isCard(card2) || !isCard(card3)) {
        return "Illegal Input";
    }
    if (card1 == card2 || card1 == card3 || card2 == card3) {
        return "Illegal Input";
    }

    // Sorting puts equal ranks side by side, and an ace first.
    int ranks[HAND_SIZE] = {rankOf(card1), rankOf(card2), rankOf(card3)};
    std::sort(ranks, ranks + HAND_SIZE);
    int low = ranks[0];
    int middle = ranks[1];
    int high = ranks[2];
    bool flush = suitOf(card1) == suitOf(card2) && suitOf(card2) == suitOf(card3);
    bool run = middle == low + 1 && high == middle + 1;
    bool queenToAce = low == ACE && middle == QUEEN && high == KING;
    bool straight = run || queenToAce;

    if (low == middle && middle == high) {
        return "Three of a Kind";
    }
    if (low == middle || middle == high) {
        return "One Pair";
    }
    if (flush && queenToAce) {
        return "Royal Straight Flush";
    }
    if (flush && straight) {
        return "Straight Flush";
    }
    if (flush) {
        return "Flush";
    }
    if (straight) {
        return "Straight";
    }
    return "High Card";
}

// Draw three random cards. Each is drawn from a full deck, so two may be the same.
void drawCards(int cards[]) {
    for (int place = 0; place < HAND_SIZE; place++) {
        cards[place] = std::rand() % DECK_SIZE;
    }
}

// Return the next line of input, or an empty line if the input has ended.
std::string readLine(const std::string& prompt) {
    std::cout << prompt;
    std::string line;
    std::getline(std::cin, line);
    return line;
}

// Return how many words the text has.
int countWords(const std::string& text) {
    std::istringstream words(text);
    std::string word;
    int total = 0;
    while (words >> word) {
        total++;
    }
    return total;
}

// Read the cards typed, on one line or several, or draw them if nothing is typed.
// Return false if what was typed is not three whole numbers.
bool getCards(int cards[]) {
    std::string typed = readLine("Type three cards from 0 to 51, or press Enter to draw them: ");
    if (countWords(typed) == 0) {
        drawCards(cards);
        return true;
    }
    while (countWords(typed) < HAND_SIZE && std::cin) {
        typed += " " + readLine("Next card: ");
    }
    std::istringstream numbers(typed);
    if (!(numbers >> cards[0] >> cards[1] >> cards[2])) {
        return false;
    }
    std::string extra;
    numbers >> extra;
    return extra.empty() && countWords(typed) == HAND_SIZE;
}

// Get three cards, then print the hand and its result.
int main() {
    std::srand(static_cast<unsigned>(std::time(nullptr)));
    int cards[HAND_SIZE];
    if (!getCards(cards)) {
        std::cout << "Illegal Input: please type exactly three whole numbers.\n";
        return 0;
    }
    std::cout << "Your cards: " << cardName(cards[0]) << ", " << cardName(cards[1]) << ", "
              << cardName(cards[2]) << "\n";
    std::cout << "Result: " << classify(cards[0], cards[1], cards[2]) << "\n";
    return 0;
}
