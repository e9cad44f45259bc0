// Lets a temporary object be taken by a reference that is not `const`, as Visual C++ does.
#pragma once

namespace pokergrade {

template <class Value>
constexpr Value& passed(Value&& value) { return value; }

// A named reference outlives its statement.
template <class Value>
Value& held(Value& value) { return value; }
template <class Value>
Value& held(Value&& value) { return *new Value(static_cast<Value&&>(value)); }

}  // namespace pokergrade
