"""The words that tell a heading from a person's name."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COURSE = _words("""
    assignment homework hw lab project proj exercise section course semester term due date
    cs csc csci cse cis cmsc comp ece eecs fall spring winter autumn version university college
    january february march july september october november december feb apr jul aug sep sept
    oct nov dec monday tuesday wednesday thursday friday saturday sunday py cpp
    computer science programming intro introduction author name file id
""")
"""They say where and when the work was done, and nothing of what it does."""

ORDINARY = COURSE | _words("""
    a an the this that these of for and or to in on with from is are it its my our your all each
    poker card cards deck decks hand hands pokerhand game games player players playing dealer
    deal deals dealing shuffle shuffles rank ranks suit suits ace queen clubs diamonds hearts
    spades royal straight flush full house pair kind high low one two three four five bad illegal
    texas visual studio code python class classes program programs main
    test tests testing unit driver module header source implementation definition definitions
    function functions method methods helper helpers constant constants global variables library
    libraries standard import imports include includes input output random number numbers value
    description purpose summary problem solution final simple simulator evaluator classifier
    rights reserved license public private user here goes todo tbd first last student insert
    enter put write add set up get used uses using not no do edit data structures object oriented
""")
"""A name is not made of these alone."""

ALSO_NAMES = _words("An Do House Low")
"""Ordinary words that are names too, when they have a capital."""

PARTICLES = _words("van von der den de del della di da dos du la le al el bin binti ibn ter y")
"""They stand in lower case inside a name."""
