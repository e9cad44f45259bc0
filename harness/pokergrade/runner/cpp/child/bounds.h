// Checks an index in the ordinary build. `a[i]` is compiled as `pokergrade::checked(a, ...)[i]`.
//
// The compilers' own checks will not do: they let `cards[5].getRank()` pass, differ from one
// another, and refuse `&v[v.size()]`.
#pragma once

#define POKERGRADE_INLINE __attribute__((always_inline)) constexpr

namespace pokergrade {

// It returns only in a program, which goes on and is stopped at its end.
void out_of_bounds(long long index, long long size, int line, const char* file);

// A string may be read at its length.
template <class Items>
constexpr bool has_terminator(typename Items::traits_type*) { return true; }
template <class Items>
constexpr bool has_terminator(...) { return false; }

template <class Item, decltype(sizeof 0) size>
POKERGRADE_INLINE long long size_of(Item (&)[size]) { return size; }
template <class Items>
POKERGRADE_INLINE auto size_of(Items& items) -> decltype(1LL * items.size()) { return items.size(); }

template <class Items>
struct Checked {
    Items& items;
    int line;
    const char* file;

    POKERGRADE_INLINE decltype(auto) operator[](long long index) const {
        long long size = pokergrade::size_of(items);  // Working out the index may have changed it.
        if (index < 0 || (index >= size && !(index == size && has_terminator<Items>(nullptr))))
            out_of_bounds(index, size, line, file);
        return items[index];
    }
};

template <class Item, decltype(sizeof 0) size>
POKERGRADE_INLINE Checked<Item[size]> checked(Item (&items)[size], int line, const char* file) {
    return {items, line, file};
}

// A vector, array, deque or string.
template <class Items, class = typename Items::const_reverse_iterator>
POKERGRADE_INLINE auto checked(Items& items, int line, const char* file)
    -> decltype(items.front(), Checked<Items>{items, 0, file}) {
    return {items, line, file};
}

// Anything else, such as a pointer or a map, is left as it is.
template <class Other>
POKERGRADE_INLINE Other&& checked(Other&& other, long, const char*) {
    return static_cast<Other&&>(other);
}

// An array whose length is a variable fits no reference.
template <class Item>
POKERGRADE_INLINE Item* checked(Item* items, long, ...) { return items; }

}  // namespace pokergrade
