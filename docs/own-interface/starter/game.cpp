#include "cards.h"

int main() {
    // TODO: deal two hands, and print the category and the cards of each.
}
