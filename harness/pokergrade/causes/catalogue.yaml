# The classic errors. Of two that are equally suspicious, the earlier is tried first.
#
# title       heads the error in the class report.
# languages   is both, if it is left out.
# suspicion   is 3 for what is nearly always a mistake, 2 for what often is, and 1 for a mere
#             variation. A spotter may raise or lower it for one place.
# looks_at    lists the kinds of node (see tree.py) that the spotter is shown.
# spotter     names a function in spotters/, which yields each edit to try.
# replace     takes the place of a spotter: each operator or word, with those to try for it.
# same_as     lists the misconceptions that this error is a form of. One that fits keeps its id.
# idea        is told to the student if an edit works, so it must be true whenever one does. It
#             names the mistake and not the cure. {code} is the student's own code, and {name} is
#             the name of their variable or function.

stray_semicolon:
  title: A semicolon ends an `if` or a loop
  languages: [cpp]
  suspicion: 3
  looks_at: [nothing]
  spotter: flow.stray_semicolon
  idea: >-
    A `;` straight after the heading of an `if`, an `else` or a loop is its whole body. What comes
    next is not controlled by it, and runs once whatever happens.

assignment_as_test:
  title: "`=` is used to compare"
  languages: [cpp]
  suspicion: 3
  looks_at: [assign]
  spotter: conditions.assignment_as_test
  idea: >-
    `{code}` does not compare. It changes the variable on its left, and the new value is then taken
    as the answer.

test_as_assignment:
  title: "`==` is used to assign"
  suspicion: 3
  looks_at: [compare]
  spotter: conditions.test_as_assignment
  idea: >-
    `{code}` only compares, and the answer is thrown away. The variable keeps the value that it had.

chained_comparison:
  title: Comparisons are chained
  languages: [cpp]
  suspicion: 3
  looks_at: [compare]
  spotter: conditions.chained
  idea: >-
    C++ does not read `{code}` as mathematics does. The first comparison gives true or false, and it
    is that 1 or 0 which is compared with the next value.

bare_alternative:
  title: One side of `and` or `or` compares nothing
  suspicion: 3
  looks_at: [logic]
  spotter: conditions.bare_alternative
  idea: >-
    In `{code}`, one comparison does not carry over to several values. A value that stands alone
    beside an "and" or an "or" counts as true whenever it is not zero or empty.

method_not_called:
  title: A method is named and not called
  suspicion: 3
  looks_at: [name, member]
  spotter: conditions.not_called
  idea: >-
    `{code}` names a function here without calling it. The function does not run, and you get the
    function itself in place of its answer.

return_in_loop:
  title: A loop ends on its first pass
  suspicion: 3
  looks_at: [loop]
  spotter: flow.return_in_loop
  idea: >-
    This leaves the loop during its first pass, so the other passes never happen. Some answers are
    known only when the loop has finished.

missing_braces:
  title: A body of several statements has no braces
  languages: [cpp]
  suspicion: 3
  looks_at: [block]
  spotter: flow.missing_braces
  idea: >-
    This line does not control the statements that you meant it to. C++ ignores indentation: without
    braces a body is one statement, and an `else` goes with the nearest `if`.

shadowed_variable:
  title: A new variable hides the one that was meant
  languages: [cpp]
  suspicion: 3
  looks_at: [name]
  spotter: state.redeclared
  idea: >-
    With a type before it, `{name}` is a new variable that lasts only to the end of this block. It
    hides the `{name}` that you already have, which is left as it was.

forgotten_self:
  title: A local name stands where the object's was meant
  suspicion: 3
  looks_at: [name]
  spotter: state.forgotten_self
  idea: >-
    On its own, `{name}` here does not mean the one that belongs to the object. What a method stores
    in a local name is lost when the method ends.

backwards_assignment:
  title: An assignment is the wrong way round
  suspicion: 3
  looks_at: [assign]
  spotter: state.backwards_assignment
  idea: >-
    `{code}` changes the parameter and not the object. An assignment copies from right to left.

shared_by_class:
  title: All objects share one list
  languages: [python]
  suspicion: 3
  looks_at: [assign]
  spotter: state.shared_by_class
  same_as: [shared_state]
  idea: >-
    There is only one `{name}`, and every object of the class shares it. What is done to it through
    one object shows up in all the others.

mutable_default:
  title: A default list is shared between calls
  languages: [python]
  suspicion: 3
  looks_at: [name]
  spotter: state.mutable_default
  same_as: [shared_state]
  idea: >-
    The default value of `{name}` is made once, when the function is defined. Every call that uses
    it shares that one, with whatever earlier calls put in it.

static_local:
  title: A `static` variable keeps its value between calls
  languages: [cpp]
  suspicion: 3
  looks_at: [statement]
  spotter: state.static_local
  same_as: [shared_state]
  idea: >-
    A `static` variable is set up only once. Each later call starts with whatever the call before
    left in it.

uninitialised:
  title: A variable is used before it has a value
  languages: [cpp]
  suspicion: 3
  looks_at: [statement]
  spotter: state.uninitialised
  idea: >-
    `{name}` can be used before it is given a value. A local variable in C++ does not start at zero:
    it holds whatever was in that memory.

member_not_set:
  title: A constructor leaves a member unset
  languages: [cpp]
  suspicion: 3
  looks_at: [function]
  spotter: state.member_not_set
  idea: >-
    This constructor leaves a member without a first value. A number in a new object does not start
    at zero: it holds whatever was in that memory.

swap_loses_value:
  title: A swap loses a value
  suspicion: 3
  looks_at: [statement]
  spotter: copies.lost_in_swap
  same_as: [shuffle_loses_cards]
  idea: >-
    This does not exchange the two values. An assignment overwrites what was there, so follow both
    values through it, one step at a time.

result_dropped:
  title: A result is worked out and thrown away
  suspicion: 3
  looks_at: [statement]
  spotter: copies.result_dropped
  idea: >-
    `{code}` works out a new value and changes nothing. That value is not kept, so the code goes on
    with the old one.

result_is_none:
  title: A method that works in place is used for its result
  languages: [python]
  suspicion: 3
  looks_at: [call]
  spotter: copies.result_is_none
  idea: >-
    `{code}` changes the list in place and gives back `None`. It is that `None` which is used here.

mistyped_increase:
  title: A count is set where it should change
  suspicion: 3
  looks_at: [assign]
  spotter: copies.mistyped_increase
  idea: >-
    `{code}` does not add to the variable or take from it. Look closely at what is on the right of
    the `=`, since that is what gets stored.

value_not_returned:
  title: An answer is not returned
  suspicion: 3
  looks_at: [statement]
  spotter: flow.value_not_returned
  idea: >-
    The answer on this line is never handed back to the caller. Working a value out, or printing it,
    does not return it.

missing_return:
  title: A function can end without an answer
  suspicion: 3
  looks_at: [function]
  spotter: flow.falls_off_end
  idea: >-
    `{name}` can reach its end without a `return`, and then its caller gets no proper answer. Every
    path through it needs one.

carries_on:
  title: The code carries on after it has its answer
  suspicion: 3
  looks_at: [if]
  spotter: flow.carries_on
  idea: >-
    The function does not return at this point, so it carries on to the code below although it has
    its answer.

missing_else:
  title: An `else` is missing
  suspicion: 3
  looks_at: [block]
  spotter: flow.missing_else
  same_as: [several_results]
  idea: >-
    This runs even when the `if` before it has already matched. Separate statements are each run in
    turn, so one case can be handled more than once.

missing_break:
  title: A `break` is missing
  suspicion: 3
  looks_at: [case, if]
  spotter: flow.missing_break
  idea: >-
    Nothing stops the code here, so it goes on into the next `case` or the next pass of the loop
    when it should be finished.

repeated_test:
  title: A test is repeated, and another is missing
  suspicion: 3
  looks_at: [name, number]
  spotter: variables.repeated_test
  idea: >-
    `{code}` tests the same thing twice, or compares a thing with itself. The test that you meant is
    never made.

true_division:
  title: "`/` gives a fraction"
  languages: [python]
  suspicion: 3
  looks_at: [arithmetic]
  spotter: values.true_division
  idea: >-
    In Python, `{code}` keeps the fraction, so it is not the whole number that you need.

wrong_ranks:
  title: The wrong ranks are looked for
  suspicion: 3
  looks_at: [list, logic]
  spotter: values.wrong_ranks
  same_as: [ace_not_high, ace_not_low]
  idea: >-
    `{code}` does not have the right ranks in the right order. Check which cards make this hand,
    which number stands for each, and where the ace comes.

wrong_royal:
  title: The wrong ranks are taken for a royal flush
  suspicion: 3
  looks_at: [compare]
  spotter: values.wrong_royal
  idea: >-
    `{code}` does not pick out the ranks of a royal flush. Check which cards make one, and which
    number stands for the ace.

mixed_logic:
  title: "`and` and `or` are mixed without brackets"
  suspicion: 3
  looks_at: [logic]
  spotter: conditions.mixed_logic
  idea: >-
    `{code}` is not grouped as you meant. Without brackets, every "and" is worked out before any
    "or".

and_for_or:
  title: "`and` and `or` are mixed up"
  suspicion: 1
  looks_at: [logic]
  spotter: conditions.and_for_or
  idea: >-
    `{code}` joins its parts in the wrong way. Ask whether all of them must hold, or whether one is
    enough.

loop_bound:
  title: A loop is off by one
  suspicion: 1
  looks_at: [loop, call]
  spotter: bounds.loop
  idea: >-
    The loop with `{code}` starts or stops one step away from where it should. Follow its first pass
    and its last by hand.

division_for_remainder:
  title: Division and remainder are mixed up
  suspicion: 1
  looks_at: [arithmetic]
  spotter: values.division
  idea: >-
    `{code}` takes the wrong part of the division. One operator gives how many times a number fits,
    and the other gives what is left over.

rank_for_suit:
  title: A rank stands for a suit, or a suit for a rank
  suspicion: 1
  looks_at: [name, member]
  spotter: variables.rank_for_suit
  idea: >-
    `{code}` is the wrong half of the card here: rank and suit are mixed up.

missing_brackets:
  title: An expression is not grouped as meant
  suspicion: 2
  looks_at: [compare, logic, arithmetic]
  spotter: conditions.missing_brackets
  idea: >-
    `{code}` is not worked out in the order that you meant. Check which of its operators is applied
    first.

not_sorted:
  title: The ranks are not put in order
  languages: [python]
  suspicion: 2
  looks_at: [assign]
  spotter: copies.not_sorted
  same_as: [assumes_sorted]
  idea: >-
    `{name}` keeps the cards in the order in which they came, but the code that uses it expects
    them in order of rank.

identity_for_equality:
  title: "`is` is used for `==`"
  languages: [python]
  suspicion: 2
  looks_at: [operator]
  spotter: conditions.identity
  idea: >-
    `{code}` asks whether the two are the very same object. Two values can be equal without being
    that.

answer_overwritten:
  title: Each pass of a loop overwrites the answer
  suspicion: 2
  looks_at: [assign]
  spotter: flow.answer_overwritten
  idea: >-
    `{code}` overwrites what earlier passes of the loop found, so that is lost.

not_reset:
  title: A count is not started afresh
  suspicion: 2
  looks_at: [assign, step, call]
  spotter: state.not_reset
  same_as: [shared_state]
  idea: >-
    `{name}` is not started afresh when it should be, so it still holds what was gathered before.

reset_in_loop:
  title: A count is started afresh on every pass
  suspicion: 2
  looks_at: [statement]
  spotter: state.reset_in_loop
  idea: >-
    `{name}` is started afresh on every pass of the loop, so what the earlier passes found is lost.

passed_by_value:
  title: A function changes only its own copy
  languages: [cpp]
  suspicion: 2
  looks_at: [function]
  spotter: copies.passed_by_value
  idea: >-
    `{name}` is a copy of what the caller passed. The function changes the copy, and the caller's
    variable stays as it was.

wrong_divisor:
  title: A card is divided by the wrong number
  suspicion: 2
  looks_at: [arithmetic]
  spotter: values.wrong_divisor
  idea: >-
    `{code}` divides by the wrong number. Think of how the 52 cards are numbered.

wrong_boundary:
  title: A comparison is wrong at its boundary
  suspicion: 1
  looks_at: [operator]
  replace:
    "<": ["<="]
    "<=": ["<"]
    ">": [">="]
    ">=": [">"]
  idea: >-
    `{code}` gives the wrong answer when its two sides are equal.

index_off_by_one:
  title: An index is off by one
  suspicion: 1
  looks_at: [index]
  spotter: bounds.index
  idea: >-
    The index in `{code}` is off by one.

size_off_by_one:
  title: A size or a range is off by one
  suspicion: 1
  looks_at: [slice, index, arithmetic, call]
  spotter: bounds.size
  idea: >-
    A size or a limit in `{code}` is off by one. Work out the first and the last value that it must
    allow.

wrong_variable:
  title: The wrong one of several like things is used
  suspicion: 1
  looks_at: [name, number]
  spotter: variables.wrong_variable
  idea: >-
    `{code}` is not the right one to use at one place on this line. Check it against the others like
    it.

missing_comparison:
  title: A comparison is missing
  suspicion: 1
  looks_at: [logic, compare]
  spotter: variables.missing_comparison
  idea: >-
    `{code}` leaves out a comparison, so some cards are never compared with each other. List the
    pairs that matter, and find each in your test.

wrong_number:
  title: A number is off by one
  suspicion: 1
  looks_at: [number, name]
  spotter: values.wrong_number
  idea: >-
    A number in `{code}` is off by one.

reversed_comparison:
  title: A comparison is the wrong way round
  suspicion: 1
  looks_at: [operator]
  replace:
    "==": ["!="]
    "!=": ["=="]
    "<": [">"]
    ">": ["<"]
    "<=": [">="]
    ">=": ["<="]
    in: [not in]
    not in: [in]
  idea: >-
    A comparison in `{code}` is the wrong way round. Say in words when it is true.

wrong_answer:
  title: True and false are mixed up
  suspicion: 1
  looks_at: [truth]
  replace:
    "True": ["False"]
    "False": ["True"]
  idea: >-
    `{code}` is the opposite of what is needed on this line.

answers_exchanged:
  title: A function's yes and no are exchanged
  suspicion: 1
  looks_at: [function]
  spotter: conditions.answers_exchanged
  idea: >-
    This function says yes where it should say no, and no where it should say yes.

negated_test:
  title: A test is the opposite of what is meant
  suspicion: 1
  looks_at: [not, name, call]
  spotter: conditions.negated
  idea: >-
    `{code}` is true just when you need it to be false. Say in words what it tests.

wrong_sign:
  title: Adding and subtracting are mixed up
  suspicion: 1
  looks_at: [operator]
  replace:
    "+": ["-"]
    "-": ["+"]
    "+=": ["-="]
    "-=": ["+="]
  idea: >-
    `{code}` goes in the wrong direction: adding and subtracting are mixed up.

wrong_function:
  title: A function stands for its opposite
  suspicion: 1
  looks_at: [name]
  replace:
    min: [max]
    max: [min]
    any: [all]
    all: [any]
    any_of: [all_of]
    all_of: [any_of]
  idea: >-
    `{code}` calls the wrong one of two like functions. Say in words what it gives.

wrong_block:
  title: A statement is in the wrong block
  suspicion: 1
  looks_at: [block]
  spotter: flow.wrong_block
  idea: >-
    This statement is on the wrong side of the end of a loop or an `if`, so it does not run at the
    times that you meant.

needless_else:
  title: An `else` skips a test that is needed
  suspicion: 1
  looks_at: [if]
  spotter: flow.needless_else
  idea: >-
    This test is skipped whenever the one before it matched, but there are times when both are
    needed.

at_least_for_exactly:
  title: A test for an exact number accepts others
  suspicion: 1
  looks_at: [operator]
  replace:
    ">=": ["=="]
    "<=": ["=="]
  idea: >-
    `{code}` is true for more values than the one that you mean.
