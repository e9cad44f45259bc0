#include "cards.h"

// TODO: write every method that cards.h declares.
